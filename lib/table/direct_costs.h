#pragma once

#include <algorithm>
#include <limits>

#include "lib/table/fiber.h"

// Nanoseconds per table, fitted to timings. They choose the method, and so decide the draws.
namespace ergodic::table {

inline double urn_time(const Block& block) {
  if (block.total > std::numeric_limits<std::int16_t>::max()) return std::numeric_limits<double>::infinity();
  return double(block.total - block.row_sums.back()) * (0.35 + 0.012 * double(block.columns()));
}

/// Guesses fail most where a cell's mean is near 1. The middle row and column stand for all.
inline double patefield_time(const Block& block) {
  const double mean = double(block.row_sums[(block.rows() - 1) / 2]) *
                      double(block.column_sums[(block.columns() - 1) / 2]) / double(block.total);
  return double((block.rows() - 1) * (block.columns() - 1)) * (5 + 50 * std::min(mean, 0.3 / (mean + 0.5)));
}

}  // namespace ergodic::table
