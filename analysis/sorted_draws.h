#pragma once

#include <span>
#include <vector>

#include "lib/core/integers.h"

namespace ergodic {

/// Finite values in ascending order, with the index that each had.
struct SortedDraws {
  static constexpr i64 kMostDraws = (i64{1} << 31) - 1;

  explicit SortedDraws(std::span<const double> draws);

  /// Hyndman and Fan's type 7, R's default.
  double quantile(double probability) const;

  /// Takes out the middle draw of each chain of this length, if it is odd.
  void drop_middles(i64 length);

  std::vector<double> values;
  std::vector<u32> indices;
};

}  // namespace ergodic
