#include "lib/table/fiber.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/core/components.h"
#include "lib/core/text.h"

namespace ergodic::table {
namespace {

/// A row or a column of a block.
struct Line {
  size_t offset = 0;  ///< its share of a cell's index in the table
  i64 sum = 0;
};

struct Lines {
  std::vector<Line> rows;
  std::vector<Line> columns;
};

/// A count can move around a loop that adds to any open cells and takes from positive ones. So a cell can vary just if
/// its row and column lie in one strong component of this graph.
std::vector<Lines> connected_lines(const Table& table, size_t stratum) {
  const size_t rows = table.rows.size();
  const size_t columns = table.columns.size();
  const auto count = [&](size_t row, size_t column) { return table.counts[table.index_of({stratum, row, column})]; };
  Graph graph;
  for (size_t row = 0; row < rows; ++row, graph.end_vertex()) {
    for (size_t column = 0; column < columns; ++column) {
      if (count(row, column) != kStructuralZero) graph.targets.push_back(rows + column);
    }
  }
  for (size_t column = 0; column < columns; ++column, graph.end_vertex()) {
    for (size_t row = 0; row < rows; ++row) {
      if (count(row, column) > 0) graph.targets.push_back(row);
    }
  }
  const auto components = strong_components(graph);
  std::vector<Lines> groups(std::ranges::max(components) + 1);
  for (size_t row = 0; row < rows; ++row) groups[components[row]].rows.push_back({table.index_of({stratum, row, 0})});
  for (size_t column = 0; column < columns; ++column) groups[components[rows + column]].columns.push_back({column});
  return groups;
}

/// Fewer columns, or else a larger last row, make less work for every sampler.
void put_in_order(const Table& table, Lines& lines) {
  for (Line& row : lines.rows) {
    for (Line& column : lines.columns) {
      const i64 count = std::max<i64>(table.counts[row.offset + column.offset], 0);
      row.sum += count;
      column.sum += count;
    }
  }
  std::ranges::stable_sort(lines.rows, {}, &Line::sum);
  std::ranges::stable_sort(lines.columns, {}, &Line::sum);
  const auto merit = [](const std::vector<Line>& some) { return std::pair(some.size(), -some.back().sum); };
  if (merit(lines.rows) < merit(lines.columns)) std::swap(lines.rows, lines.columns);
}

void fit_independence(const Block& block, std::vector<Cell>& cells) {
  for (size_t row = 0; row < block.rows(); ++row) {
    for (size_t column = 0; column < block.columns(); ++column) {
      Cell& cell = cells[block.cell(row, column)];
      __extension__ const auto product = __int128{block.row_sums[row]} * block.column_sums[column];
      cell.nearest = i64((product + block.total / 2) / block.total);
      cell.remainder = double(product - decltype(product){cell.nearest} * block.total) / double(block.total);
      cell.fitted = double(cell.nearest) + cell.remainder;
    }
  }
}

/// Iterative proportional fitting (Deming and Stephan 1940). It uses only the margins, so the test stays valid even if
/// it is cut short; false if it was.
bool fit_by_scaling(const Block& block, std::vector<Cell>& cells) {
  std::vector<double> of_row(block.rows(), 1);
  std::vector<double> of_column(block.columns(), 1);
  const auto is_open = [&](size_t row, size_t column) { return !cells[block.cell(row, column)].is_structural(); };
  const auto scale = [](auto& factors, const auto& others, const auto& sums, const auto& is_open_at) {
    double change = 0;
    for (size_t i = 0; i < factors.size(); ++i) {
      double weight = 0;
      for (size_t j = 0; j < others.size(); ++j) weight += is_open_at(i, j) ? others[j] : 0;
      change = std::max(change, std::abs(factors[i] * weight / double(sums[i]) - 1));
      factors[i] = double(sums[i]) / weight;
    }
    return change;
  };
  const size_t most_rounds = 1000 + 200'000'000 / (block.rows() * block.columns());
  const double tolerance = 1e-15 * double(block.rows());
  double change = 1;
  for (size_t round = 0; round < most_rounds && change > tolerance; ++round) {
    change = scale(of_row, of_column, block.row_sums, is_open);
    scale(of_column, of_row, block.column_sums, [&](size_t column, size_t row) { return is_open(row, column); });
  }
  for (size_t row = 0; row < block.rows(); ++row) {
    for (size_t column = 0; column < block.columns(); ++column) {
      Cell& cell = cells[block.cell(row, column)];
      cell.fitted = cell.is_structural() ? 0 : of_row[row] * of_column[column];
      cell.nearest = std::llround(cell.fitted);
      cell.remainder = cell.fitted - double(cell.nearest);
    }
  }
  return change < 1e-10;
}

void add_block(Fiber& fiber, const Table& table, Lines& lines) {
  if (lines.rows.empty() || lines.columns.empty()) return;
  put_in_order(table, lines);
  Block block;
  block.first_cell = fiber.cells.size();
  i64 open_cells = 0;
  for (const Line& column : lines.columns) block.column_sums.push_back(column.sum);
  for (const Line& row : lines.rows) {
    block.row_sums.push_back(row.sum);
    block.total += row.sum;
    for (const Line& column : lines.columns) {
      fiber.cells.push_back({table.counts[row.offset + column.offset], row.offset + column.offset});
      open_cells += i64(!fiber.cells.back().is_structural());
    }
  }
  const i64 freedom = open_cells - i64(block.rows() + block.columns()) + 1;
  if (freedom == 0) return fiber.cells.resize(block.first_cell);
  fiber.degrees_of_freedom += freedom;
  block.is_complete = size_t(open_cells) == block.rows() * block.columns();
  if (block.is_complete) {
    fit_independence(block, fiber.cells);
  } else if (!fit_by_scaling(block, fiber.cells)) {
    fiber.notes.emplace_back("the fitted values are approximate; the p-value holds for the statistic that they define");
  }
  fiber.blocks.push_back(std::move(block));
}

void note_dropped(Fiber& fiber, const std::vector<std::string>& labels, const std::vector<bool>& is_kept,
                  const char* what) {
  std::vector<std::string> dropped;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (!is_kept[i]) dropped.push_back("'" + labels[i] + "'");
  }
  if (!dropped.empty()) fiber.notes.push_back(fmt::format("dropped {}: {}", what, format_list(dropped)));
}

}  // namespace

Fiber::Fiber(const Table& table) {
  std::vector<bool> informs(table.strata.size());
  for (size_t stratum = 0; stratum < table.strata.size(); ++stratum) {
    const size_t before = blocks.size();
    for (Lines& lines : connected_lines(table, stratum)) add_block(*this, table, lines);
    informs[stratum] = blocks.size() > before;
  }
  std::vector<bool> row_has_counts(table.rows.size());
  std::vector<bool> column_has_counts(table.columns.size());
  for (size_t index = 0; index < table.counts.size(); ++index) {
    if (table.counts[index] <= 0) continue;
    row_has_counts[table.place_of(index).row] = column_has_counts[table.place_of(index).column] = true;
  }
  note_dropped(*this, table.rows, row_has_counts, "empty rows");
  note_dropped(*this, table.columns, column_has_counts, "empty columns");
  if (table.is_stratified()) note_dropped(*this, table.strata, informs, "strata without information");
  if (blocks.empty()) notes.emplace_back("the margins allow only this table, so there is nothing to test");
}

bool Fiber::is_complete() const { return std::ranges::all_of(blocks, &Block::is_complete); }

}  // namespace ergodic::table
