#pragma once

#include <string_view>

#include "lib/random/random.h"

namespace ergodic::expression {

/// An operator or a function, of up to three arguments.
struct Operation {
  std::string_view name;
  int arity = 0;
  double (*on_numbers)(double, double, double, Random*) = nullptr;

  /// On many rows at once. Null for a random one.
  void (*on_rows)(const double*, const double*, const double*, double* results, size_t rows) = nullptr;

  bool is_random() const { return on_rows == nullptr; }
};

/// Null if there is none. Unary minus is "neg", and the conditional "if".
const Operation* find_operation(std::string_view name);

}  // namespace ergodic::expression
