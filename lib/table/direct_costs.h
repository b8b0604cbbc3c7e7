#pragma once

#include <algorithm>
#include <limits>

#include "lib/table/fiber.h"

// Nanoseconds per table, fitted to timings. They choose the method, and so decide the draws.
namespace ergodic::table {

inline double urn_time(const Block& block) {
  if (block.total > std::numeric_limits<std::int16_t>::max()) return std::numeric_limits<double>::infinity();
  return double(block.total - block.row_sums.back()) * (0.17 + 0.016 * double(block.columns()));
}

/// Whether floats hold the counts, and leave a guess precise enough to be sure of.
inline bool fits_floats(const Block& block) {
  return block.total < 1 << 24 && block.row_sums.back() * block.column_sums.back() < 20'000 * block.total;
}

/// Guesses fail where the last row or column is nearly used up, as in a small table.
inline double patefield_time(const Block& block) {
  const auto smallest_rest = double(std::min(block.row_sums.back(), block.column_sums.back()));
  return double((block.rows() - 1) * (block.columns() - 1)) * (3.5 + 40 / smallest_rest);
}

}  // namespace ergodic::table
