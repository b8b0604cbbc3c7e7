#include "lib/markov/matrix_file.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "lib/core/error.h"
#include "lib/core/large_vector.h"
#include "lib/core/text.h"
#include "lib/io/csv_matrix.h"
#include "lib/markov/matrix_market.h"

namespace ergodic::markov {
namespace {

struct EdgeColumns {
  i64 header_line = 0;
  size_t from = 0;
  size_t to = 1;
  size_t value = 2;
};

std::optional<EdgeColumns> named_columns(const CsvRow& row) {
  const auto from = row.find_any({"from", "source"});
  const auto to = row.find_any({"to", "target"});
  if (!from || !to) return std::nullopt;
  size_t other = 0;
  while (other == *from || other == *to || (other < row.cells.size() && row.cells[other].empty())) ++other;
  return EdgeColumns{row.line, *from, *to, row.find_any({"probability", "prob", "p", "weight"}).value_or(other)};
}

/// Without a header that says so, edges are lines of up to three cells that cannot be the rows of a matrix.
std::optional<EdgeColumns> find_edge_columns(const TextFile& file, bool is_certain) {
  std::optional<EdgeColumns> named;
  EdgeColumns plain;
  size_t rows = 0;
  bool could_be_edges = true;
  bool cannot_be_matrix = false;
  peek_csv(file, [&](const CsvRow& row) {
    if (!named) named = named_columns(row);
    const auto is_entry = [&](size_t column) { return entry_of(row, column).has_value(); };
    if (rows == 0 && (row.cells.size() == 1 || (row.cells.size() == 3 && !is_entry(2)))) {
      plain.header_line = row.line;
      return;
    }
    const auto is_name = [&](size_t column) {
      return !row.cell(column).empty() && std::fmod(entry_of(row, column).value_or(0), 1) == 0;
    };
    could_be_edges = could_be_edges && row.cells.size() <= 3 && is_name(0) && is_name(1);
    const bool may_be_header = ++rows == 1 && row.cells.size() == 2;
    cannot_be_matrix = cannot_be_matrix || (!may_be_header && !is_entry(1)) || rows > 3;
  });
  if (named) return named;
  return is_certain || (could_be_edges && cannot_be_matrix) ? std::optional(plain) : std::nullopt;
}

std::vector<Matrix::Entry> read_edges(const TextFile& file, const EdgeColumns& columns, bool is_graph, Names& names) {
  std::vector<Matrix::Entry> entries;
  read_csv(file, [&](const CsvRow& row) {
    if (row.line <= columns.header_line) return;
    const auto value = is_graph && row.cell(columns.value).empty() ? 1 : entry_of(row, columns.value);
    if (!value) refuse("line {}: '{}' is not a number", row.line, row.cell(columns.value));
    if (row.cell(columns.from).empty() || row.cell(columns.to).empty()) refuse("line {}: a state is missing", row.line);
    const bool stays_in_row = !entries.empty() && names.all()[entries.back().from] == row.cell(columns.from);
    const auto from = stays_in_row ? entries.back().from : u32(names.add(row.cell(columns.from)));
    entries.push_back({from, u32(names.add(row.cell(columns.to))), *value});
  });
  if (entries.empty()) refuse("'{}' holds no edges", file.name);
  return entries;
}

void number_states(Names& names, size_t size) {
  while (names.size() < size) names.add(std::to_string(names.size() + 1));
}

/// Columns may name the states in another order or letter case than the rows. They may have labels of their own, as X1,
/// X2 for rows 1, 2; but not some of each.
std::vector<size_t> columns_of_states(const CsvMatrix& dense, const Chain& chain, const std::string& file_name) {
  const std::vector<std::string_view> labels(dense.column_labels.begin(), dense.column_labels.end());
  std::vector<std::optional<size_t>> found;
  for (const std::string& name : chain.names.all()) found.push_back(CsvRow{.cells = labels}.find(name));
  std::vector<size_t> columns(found.size());
  std::iota(columns.begin(), columns.end(), 0);
  if (std::ranges::none_of(found, [](auto column) { return column.has_value(); })) return columns;
  std::vector<bool> is_taken(found.size());
  for (size_t state = 0; state < found.size(); ++state) {
    if (!found[state] || is_taken[*found[state]]) {
      refuse("'{}': no column has the name of {}; rows and columns must name the same states", file_name,
             dense.describe_row(state));
    }
    is_taken[columns[state] = *found[state]] = true;
  }
  return columns;
}

Chain read_dense(const TextFile& file, const std::string& labels) {
  const CsvMatrix dense(file, {.labels = labels, .is_square = true, .entry = entry_of});
  const size_t size = dense.rows();
  if (dense.columns != size) {
    refuse("'{}' is not square: {} has {} entries, but there are {} rows", file.name,
           dense.describe_row(std::min(size - 1, dense.columns)), dense.columns, size);
  }
  Chain chain;
  for (const std::string& name : dense.row_labels.empty() ? dense.column_labels : dense.row_labels) {
    if (const size_t row = chain.names.size(); chain.names.add(name) != row)
      refuse("'{}': {} names the state '{}' a second time", file.name, dense.describe_row(row), name);
  }
  number_states(chain.names, size);
  const auto columns = columns_of_states(dense, chain, file.name);
  Matrix& matrix = chain.matrix;
  const size_t entries = dense.entries.size() - std::ranges::count(dense.entries, 0);
  matrix.targets = large_vector<u32>(entries);
  matrix.values = large_vector<double>(entries);
  matrix.targets.clear();
  matrix.values.clear();
  for (size_t row = 0; row < size; ++row, matrix.end_vertex()) {
    for (size_t state = 0; state < size; ++state) matrix.add(state, dense.at(row, columns[state]));
  }
  return chain;
}

void check_entries(const Chain& chain, const std::string& file_name) {
  for (size_t row = 0; row < chain.size(); ++row) {
    std::optional<u32> before;
    chain.matrix.for_row(row, [&](u32 to, double value) {
      if (value >= 0 && value < 1e300 && std::exchange(before, to) != to) return;
      refuse("'{}', row '{}': the entry for '{}' is {}", file_name, chain.name(row), chain.name(to),
             value < 0       ? fmt::format("negative ({})", value)
             : value < 1e300 ? "given twice"
                             : "not finite");
    });
  }
}

Matrix both_ways(const Matrix& matrix) {
  std::vector<Matrix::Entry> entries;
  for (u32 row = 0; row < matrix.size(); ++row) {
    matrix.for_row(row, [&](u32 to, double value) {
      entries.push_back({row, to, value});
      if (matrix.at(to, row) == 0) entries.push_back({to, row, value});
    });
  }
  return Matrix::from_entries(matrix.size(), entries);
}

}  // namespace

std::optional<double> entry_of(const CsvRow& row, size_t column) {
  if (const auto value = row.number(column)) return value;
  const std::string_view cell = row.cell(column);
  const size_t slash = cell.ends_with('%') ? cell.size() - 1 : cell.find('/');
  if (slash == std::string_view::npos) return std::nullopt;
  const std::array parts = {trim(cell.substr(0, slash)), cell.ends_with('%') ? "100" : trim(cell.substr(slash + 1))};
  CsvRow fraction = row;
  fraction.cells = parts;
  const auto above = fraction.number(0);
  const auto below = fraction.number(1);
  return above && below ? std::optional(*above / *below) : std::nullopt;
}

void Reading::declare(Options& options) {
  options.option({"format", "NAME", "of a CSV file: auto (default), matrix or edges"}, format,
                 one_of({"auto", "matrix", "edges"}));
  options.option({"labels", "WHERE", "those of a matrix: auto (default), none, rows, columns or both"}, labels,
                 one_of({"auto", "none", "rows", "columns", "both"}));
  options.flag("transpose", "read the matrix by columns: entry (i, j) is for a step from j to i", by_columns);
  options.flag("normalize", "divide each row by its sum, as for counts", normalize);
}

Chain Reading::read(const TextFile& file, bool is_graph) const {
  Chain chain;
  std::vector<Matrix::Entry> entries;
  const bool is_market = is_matrix_market(file.text);
  const auto edges =
      is_market || format == "matrix" || labels != "auto" ? std::nullopt : find_edge_columns(file, format == "edges");
  if (is_market) number_states(chain.names, read_matrix_market(file, entries));
  if (edges) entries = read_edges(file, *edges, is_graph, chain.names);
  if (is_market || edges) {
    chain.matrix = Matrix::from_entries(chain.names.size(), entries);
  } else {
    chain = read_dense(file, labels);
  }
  check_entries(chain, file.name);
  if (by_columns) chain.matrix = chain.matrix.transposed();
  if (is_graph && edges) chain.matrix = both_ways(chain.matrix);
  return chain;
}

}  // namespace ergodic::markov
