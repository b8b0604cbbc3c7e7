#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/table/table.h"

namespace ergodic::table {

struct Cell {
  bool is_structural() const { return count == kStructuralZero; }

  /// A count less the fitted value, to the last place even where both are huge.
  double deviation(i64 other_count) const { return double(other_count - nearest) - remainder; }

  i64 count = 0;
  size_t source = 0;  ///< its index in the table
  double fitted = 0;
  i64 nearest = 0;  ///< to the fitted value
  double remainder = 0;
};

/// Rows and columns whose counts vary independently of all others. Both are in ascending order of their sums, and
/// the columns are the fewer.
struct Block {
  size_t rows() const { return row_sums.size(); }
  size_t columns() const { return column_sums.size(); }
  size_t cell(size_t row, size_t column) const { return first_cell + row * columns() + column; }

  std::vector<i64> row_sums;
  std::vector<i64> column_sums;
  i64 total = 0;
  size_t first_cell = 0;
  bool is_complete = true;  ///< whether it has no structural zero
};

/// All tables with the margins and the structural zeros of a given one. Cells that the margins fix are left out,
/// since they carry no information.
struct Fiber {
  explicit Fiber(const Table& table);

  bool is_complete() const;

  std::vector<Block> blocks;
  std::vector<Cell> cells;
  i64 degrees_of_freedom = 0;
  std::vector<std::string> notes;  ///< what was left out
};

}  // namespace ergodic::table
