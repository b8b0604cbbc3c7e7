#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lib/markov/ordering.h"

namespace ergodic::markov {

/// Eliminates the states of a sparse chain front by front (Duff and Reid 1983). It only adds, multiplies and divides
/// positive numbers, so every result is right to a few units in its last place, however small.
class Elimination {
 public:
  /// For an irreducible chain, or one that leaves from each state with the probability in `exits`. Nothing if it would
  /// take too much memory or time.
  static std::optional<Elimination> of(const Matrix& matrix, std::span<const double> exits = {});

  /// The same in two steps.
  static std::optional<Ordering> plan(const Matrix& matrix, bool has_exits);
  Elimination(const Matrix& matrix, std::span<const double> exits, Ordering ordering);

  /// For a chain without exits.
  std::vector<double> stationary_law() const;

  /// For one with them: from each state, the expected sum of the rewards of the states that it visits before it leaves.
  std::vector<double> total(std::span<const double> rewards) const;

 private:
  struct Front {
    size_t first = 0;
    size_t pivots = 0;
    size_t stride = 0;                ///< of `columns`
    std::span<const u32> others;      ///< later places
    const double* columns = nullptr;  ///< of the pivots, row after row of the front
    const double* rows = nullptr;     ///< of the pivots, in the other columns; only with exits
  };
  class Assembly;

  void substitute_back(std::span<double> sums) const;
  Front front(size_t index) const;

  Ordering ordering_;
  std::vector<double> pivots_;
  Graph others_;  // by front
  std::vector<double> factors_;

  std::vector<size_t> factor_starts_{0};
};

}  // namespace ergodic::markov
