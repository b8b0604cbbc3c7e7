#include "lib/table/table_file.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lib/core/error.h"
#include "lib/core/names.h"
#include "lib/core/text.h"
#include "lib/io/csv_matrix.h"
#include "lib/table/totals.h"

namespace ergodic::table {
namespace {

bool is_missing(std::string_view cell) { return cell.size() <= 4 && is_one_of(cell, {"na", "n/a", "#n/a", "nan"}); }

/// NaN for a structural zero.
std::optional<double> entry_of(const CsvRow& row, size_t column) {
  const std::string_view cell = row.cell(column);
  const auto value = row.number(column);
  if (!value) return is_missing(cell) ? std::optional(std::numeric_limits<double>::quiet_NaN()) : std::nullopt;
  if (row.separator == ';' && cell.ends_with(".000") && *value > 0 && *value < 1000) {
    refuse("line {}: the point in '{}' could mark decimals or thousands; write the number without it", row.line, cell);
  }
  return value;
}

template <class Describe>
i64 to_count(double entry, Describe place) {
  if (std::isnan(entry)) return kStructuralZero;
  if (entry < 0) refuse("{}: the count {} is negative", place(), entry);
  if (entry != std::floor(entry)) refuse("{}: {} is not a whole number; the test needs counts", place(), entry);
  if (entry > double(kMostObservations))
    refuse("{}: {} is past the limit of {:g}", place(), entry, double(kMostObservations));
  return i64(entry);
}

std::vector<std::string> or_numbers(std::vector<std::string> labels, size_t count) {
  while (labels.size() < count) labels.push_back(std::to_string(labels.size() + 1));
  return labels;
}

void check_size(const Table& table) {
  const double cells = double(table.rows.size()) * double(table.columns.size()) * double(table.strata.size());
  if (cells > kMostCells) refuse("'{}' has {:.0f} cells; the limit is {}", table.name, cells, kMostCells);
}

/// The places of the columns of a file that has a line per cell or per observation.
struct Header {
  i64 line = 0;
  size_t width = 0;
  std::optional<size_t> row{}, column{}, stratum{}, count{}, by{};
};

std::optional<size_t> find_any(const CsvRow& row, const std::string& asked,
                               std::initializer_list<std::string_view> usual) {
  return asked.empty() ? row.find_any(usual) : row.find(asked);
}

Header header_in(const CsvRow& row, const Reading& names) {
  Header header{row.line,
                row.cells.size(),
                find_any(row, names.row, {"row"}),
                find_any(row, names.column, {"col", "column"}),
                find_any(row, names.stratum, {"stratum"}),
                find_any(row, names.count, {"count", "freq", "frequency"}),
                find_any(row, names.by, {"table"})};
  // As R's as.data.frame writes a table: perhaps row numbers, then two or three factors, then the counts.
  const size_t first = row.cells[0].empty() ? 1 : 0;
  const bool is_plain = !header.row && !header.column && names.row.empty() && names.column.empty();
  if (is_plain && !header.by && header.count == header.width - 1 && Range{3, 5}.contains(i64(header.width - first))) {
    header.row = first;
    header.column = first + 1;
    if (header.width - first == 4) header.stratum = first + 2;
  }
  return header;
}

std::optional<Header> find_header(const TextFile& file, const Reading& names) {
  std::optional<Header> found;
  peek_csv(file, [&](const CsvRow& row) {
    if (const Header header = header_in(row, names); !found && header.row && header.column) found = header;
  });
  const auto require = [&](const std::string& name, std::optional<size_t> Header::*place) {
    if (!name.empty() && !(found && *found.*place)) {
      refuse("'{}' has no header with the column '{}'{}", file.name, name,
             found ? "" : " and those of the rows and columns, which --row and --col name");
    }
  };
  require(names.row, &Header::row);
  require(names.column, &Header::column);
  require(names.stratum, &Header::stratum);
  require(names.count, &Header::count);
  require(names.by, &Header::by);
  if (found && found->row == found->column) refuse("--row and --col name the same column");
  return found;
}

/// Collects the lines of one table.
class Collector {
 public:
  void add(const CsvRow& row, const Header& header) {
    const std::array labels = {header.stratum ? row.cell(*header.stratum) : "-", row.cell(*header.row),
                               row.cell(*header.column)};
    if (std::ranges::any_of(labels, [](std::string_view label) { return label.empty() || label == "NA"; })) {
      if (header.count) refuse("line {}: a category is missing", row.line);
      if (incomplete_++ == 0) first_incomplete_ = row.line;
      return;
    }
    const auto entry = header.count ? entry_of(row, *header.count) : 1;
    if (!entry) refuse("line {}: '{}' is not a count", row.line, row.cell(*header.count));
    entries_.push_back({{strata_.add(labels[0]), rows_.add(labels[1]), columns_.add(labels[2])},
                        to_count(*entry, [&] { return fmt::format("line {}", row.line); }),
                        row.line});
  }

  Table finish(std::string name) const {
    Table table{std::move(name), rows_.all(), columns_.all(), strata_.all(), {}, {}};
    if (entries_.empty()) refuse("'{}' holds no observations", table.name);
    check_size(table);
    table.counts.resize(table.rows.size() * table.columns.size() * table.strata.size());
    for (const auto& [place, count, line] : entries_) {
      i64& sum = table.counts[table.index_of(place)];
      if (sum * i64(count < 0) > 0 || count * i64(sum < 0) > 0) {
        refuse("'{}', line {}: the cell is both NA and counted", table.name, line);
      }
      sum = std::min(sum, count) < 0 ? kStructuralZero : std::min(sum + count, kMostObservations + 1);
    }
    if (incomplete_ > 0) {
      table.notes.push_back(fmt::format("left out {} observations that lack a category, the first on line {}",
                                        incomplete_, first_incomplete_));
    }
    return table;
  }

 private:
  struct Entry {
    Table::Place place;
    i64 count = 0;
    i64 line = 0;
  };

  Names strata_, rows_, columns_;
  std::vector<Entry> entries_;
  i64 incomplete_ = 0;
  i64 first_incomplete_ = 0;
};

std::vector<Table> read_lines(const TextFile& file, const Header& header) {
  Names names;
  std::vector<Collector> collectors;
  std::vector<std::string> header_cells;  // which come again where files were joined
  read_csv(file, [&](const CsvRow& row) {
    if (row.line == header.line) header_cells.assign(row.cells.begin(), row.cells.end());
    if (row.line <= header.line || std::ranges::equal(row.cells, header_cells)) return;
    if (row.cells.size() > header.width) {
      refuse("line {}: {} cells, where the header has {}", row.line, row.cells.size(), header.width);
    }
    const size_t index = names.add(header.by ? row.cell(*header.by) : file.name);
    collectors.resize(names.size());
    collectors[index].add(row, header);
  });
  if (collectors.empty()) refuse("'{}' holds no observations", file.name);
  std::vector<Table> tables;
  for (size_t index = 0; index < names.size(); ++index) tables.push_back(collectors[index].finish(names.all()[index]));
  return tables;
}

}  // namespace

void Reading::declare(Options& options) {
  options.option({"row", "NAME", "the column that holds the row categories, in a file of cells or observations"}, row,
                 as_text);
  options.option({"col", "NAME", "the one that holds the column categories"}, column, as_text);
  options.option({"stratum", "NAME", "the one that holds the strata"}, stratum, as_text);
  options.option({"count", "NAME", "the one that holds the counts; without any, a line is one observation"}, count,
                 as_text);
  options.option({"by", "NAME", "test a table for each value of this column"}, by, as_text);
  options.option({"labels", "WHERE", "those of a matrix: auto (default), none, rows, columns or both"}, labels,
                 one_of({"auto", "none", "rows", "columns", "both"}));
  options.option({"totals", "HOW", "what looks like totals: auto (default) refuses it; drop; counts"}, totals,
                 one_of({"auto", "drop", "counts"}));
}

std::vector<Table> Reading::read(const TextFile& file) const {
  std::vector<Table> tables;
  std::vector<i64> lines;
  const auto header = labels == "auto" ? find_header(file, *this) : std::nullopt;
  if (header) {
    tables = read_lines(file, *header);
  } else {
    const CsvMatrix matrix(file, {.labels = labels, .entry = entry_of});
    Table& table = tables.emplace_back();
    table.name = file.name;
    table.rows = or_numbers(matrix.row_labels, matrix.rows());
    table.columns = or_numbers(matrix.column_labels, matrix.columns);
    check_size(table);
    for (size_t cell = 0; cell < matrix.entries.size(); ++cell) {
      table.counts.push_back(to_count(matrix.entries[cell], [&] {
        return fmt::format("'{}': {}, {}", file.name, matrix.describe_row(cell / matrix.columns),
                           matrix.describe_column(cell % matrix.columns));
      }));
    }
    lines = matrix.lines;
  }
  for (Table& table : tables) {
    // Cells and observations name their categories, so they cannot be mistaken for totals as easily.
    const auto is_total = [](const std::string& label) { return is_one_of(label, {"total", "sum", "all"}); };
    if (!header || std::ranges::any_of(table.rows, is_total) || std::ranges::any_of(table.columns, is_total)) {
      handle_totals(table, totals, lines);
    }
    i64 total = 0;
    for (const i64 value : table.counts) total += std::max<i64>(value, 0);
    if (total > kMostObservations) {
      refuse("'{}' has more than {:g} observations, the limit", table.name, double(kMostObservations));
    }
  }
  return tables;
}

}  // namespace ergodic::table
