#pragma once

#include <optional>
#include <vector>

#include "lib/markov/chain.h"

namespace ergodic::markov {

struct Class {
  std::vector<u32> states;  ///< in ascending order
  bool is_closed = true;
  u32 period = 0;  ///< 0 for a state that cannot be revisited
};

/// The communicating classes, in the order of their first state.
struct Structure {
  explicit Structure(const Matrix& matrix);

  std::vector<Class> classes;
  std::vector<u32> closed;    ///< indices of classes
  std::vector<u32> class_of;  ///< by state
  std::vector<u32> places;    ///< by state, within its class
};

/// Marks every state that a marked one leads to without passing a blocked one.
void spread(const Graph& graph, std::vector<bool>& marks, const std::vector<bool>& blocked);

}  // namespace ergodic::markov
