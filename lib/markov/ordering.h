#pragma once

#include <optional>
#include <vector>

#include "lib/markov/chain.h"

namespace ergodic::markov {

/// The order in which to eliminate states, found before any number is touched.
struct Ordering {
  /// Consecutive states that are eliminated together, in one dense matrix with the later states that they are joined
  /// to.
  struct Front {
    u32 first = 0;
    u32 pivots = 0;
    u32 children = 0;  ///< fronts that hand their remainder to this one
  };

  /// Nothing if the fill would pass these limits on stored entries and multiplications.
  static std::optional<Ordering> find(const Matrix& matrix, double most_entries, double most_work);

  std::vector<u32> states;    ///< by place
  std::vector<u32> places;    ///< by state
  std::vector<Front> fronts;  ///< children before their parent, which comes right after the last of them
  size_t entries = 0;         ///< in the pivots' columns
  double work = 0;            ///< multiplications
};

}  // namespace ergodic::markov
