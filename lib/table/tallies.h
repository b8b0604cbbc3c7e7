#pragma once

#include <algorithm>
#include <bit>
#include <span>

#include "lib/core/integers.h"
#include "lib/core/json.h"

namespace ergodic::table {

/// What a chain keeps of all its tables. They are exact up to 2^53 tables. `Real` is double or const double.
template <class Real>
struct Tallies {
  /// Batches hold equally many tables, and are joined in pairs when they are all full.
  static constexpr i64 kBatches = 64;
  static constexpr i64 kMost = 4 + 2 * kBatches;

  static i64 batch_size(i64 tables) { return i64(std::bit_ceil(u64(ceil_div(tables, kBatches)))); }

  static Json sizes(bool with_batches) {
    Json sizes = {{"extreme", 1}, {"last_is_extreme", 1}};
    if (with_batches) {
      sizes.update({{"moves", 1}, {"squares", 1}, {"extreme_by_batch", kBatches}, {"statistic_by_batch", kBatches}});
    }
    return sizes;
  }

  /// Tables that are at least as extreme as the observed one.
  Real& extreme() const { return values[0]; }

  /// Lets the last table of some chains be left out, so that --samples need not be a multiple of --chains.
  Real& last_is_extreme() const { return values[1]; }

  // For Markov chains only.
  Real& moves() const { return values[2]; }
  Real& squares() const { return values[3]; }
  std::span<Real> extreme_by_batch() const { return values.subspan(4, kBatches); }
  std::span<Real> statistic_by_batch() const { return values.subspan(4 + kBatches, kBatches); }

  /// Counts the chain's `table`th table.
  void add_to_batches(i64 table, bool is_extreme, double statistic) const {
    const i64 size = batch_size(table + 1);
    for (const auto& [sums, value] :
         {std::pair(extreme_by_batch(), double(is_extreme)), std::pair(statistic_by_batch(), statistic)}) {
      if (size > 1 && table == size * kBatches / 2) {
        for (i64 i = 0; i < kBatches; ++i) sums[i] = i < kBatches / 2 ? sums[2 * i] + sums[2 * i + 1] : 0;
      }
      sums[table >> std::countr_zero(u64(size))] += value;
    }
    squares() += statistic * statistic;
  }

  std::span<Real> values;
};

}  // namespace ergodic::table
