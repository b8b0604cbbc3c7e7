#pragma once

#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "lib/core/integers.h"

// What a model's `observe` is given. `record(name, value)` stores a draw, and `record.average(name, value)` keeps only
// the mean over the draws. A value is a number or a container of numbers. Every draw must record the same things in the
// same order.
namespace ergodic {

/// Learns the names, from one call of `observe`.
struct NameRecorder {
  struct Average {
    std::string name;
    i64 size = 1;
  };

  template <class Value>
  void operator()(std::string_view name, const Value& value) {
    if constexpr (std::is_convertible_v<Value, double>) {
      variables.emplace_back(name);
    } else {
      for (i64 i = 0; i < std::ssize(value); ++i)
        variables.push_back(std::string(name).append(1, '[') + std::to_string(i) + ']');
    }
  }

  template <class Value>
  void average(std::string_view name, const Value& value) {
    averages.push_back({std::string(name)});
    if constexpr (!std::is_convertible_v<Value, double>) averages.back().size = std::ssize(value);
  }

  std::vector<std::string> variables;
  std::vector<Average> averages;
};

/// Takes one draw.
class Recorder {
 public:
  /// Variable v goes to `first[v * stride]`. `sums` is null in warm-up.
  Recorder(double* first, i64 stride, i64 variables, double* sums, i64 averages)
      : next_(first), stride_(stride), variables_left_(variables), sums_(sums), averages_left_(averages) {}

  template <class Value>
  void operator()(std::string_view name, const Value& value) {
    if constexpr (std::is_convertible_v<Value, double>) {
      if (variables_left_-- == 0) complain();
      *next_ = double(value);
      next_ += stride_;
    } else {
      for (const auto& element : value) (*this)(name, element);
    }
  }

  template <class Value>
  void average(std::string_view name, const Value& value) {
    if constexpr (std::is_convertible_v<Value, double>) {
      if (averages_left_-- == 0) complain();
      if (sums_ != nullptr) *sums_++ += double(value);
    } else {
      for (const auto& element : value) average(name, element);
    }
  }

  void finish() const {
    if (variables_left_ != 0 || averages_left_ != 0) complain();
  }

 private:
  [[noreturn]] static void complain() { throw std::logic_error("observe must record the same values at every draw"); }

  double* next_;
  i64 stride_;
  i64 variables_left_;
  double* sums_;
  i64 averages_left_;
};

}  // namespace ergodic
