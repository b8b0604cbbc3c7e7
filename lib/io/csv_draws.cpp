#include "lib/io/csv_draws.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/io/csv.h"

namespace ergodic {
namespace {

struct Table {
  struct Row {
    double draw = 0;
    i64 line = 0;
    size_t first_value = 0;
  };

  struct Column {
    bool has_numbers = false;
    std::string first_fault;
  };

  /// Takes the row as the header if it is one; the rows above the header are a title.
  void try_header(const CsvRow& row) {
    const auto find = [&](std::string_view name) {
      return size_t(std::ranges::find(row.cells, name, lower_case) - row.cells.begin());
    };
    chain_column = find("chain");
    draw_column = find("draw");
    if (std::max(chain_column, draw_column) == row.cells.size()) return;
    header.assign(row.cells.begin(), row.cells.end());
    columns.resize(header.size());
    for (size_t column = 0; column < header.size(); ++column) {
      // A column without a name holds row labels.
      if (header[column].empty()) continue;
      if (std::ranges::count(header, header[column]) > 1)
        refuse("line {}: two columns are named '{}'", row.line, header[column]);
      if (column != chain_column && column != draw_column) variable_columns.push_back(column);
    }
  }

  /// The cell's number. A cell without one is NaN for now, and a fault if its column holds numbers.
  double number(const CsvRow& row, size_t column) {
    const bool exists = column < row.cells.size();
    if (const auto value = exists ? row.number(column) : std::nullopt) {
      columns[column].has_numbers = true;
      return *value;
    }
    if (columns[column].first_fault.empty()) {
      columns[column].first_fault = fmt::format("line {}: '{}' in column '{}' is not a number", row.line,
                                                exists ? row.cells[column] : "", header[column]);
    }
    return std::numeric_limits<double>::quiet_NaN();
  }

  void add(const CsvRow& row) {
    if (row.cells.size() > header.size()) {
      refuse("line {}: {} cells, where the header has {}", row.line, row.cells.size(), header.size());
    }
    const double chain = number(row, chain_column);
    const double draw = number(row, draw_column);
    if (!std::isfinite(chain + draw)) refuse("line {}: the chain and the draw must be numbers", row.line);
    chains[chain].push_back({draw, row.line, values.size()});
    for (const size_t column : variable_columns) values.push_back(number(row, column));
  }

  /// The places in `variable_columns` of those that hold numbers.
  std::vector<size_t> numeric_variables(const std::string& file) const {
    std::vector<size_t> places;
    for (size_t place = 0; place < variable_columns.size(); ++place) {
      const Column& column = columns[variable_columns[place]];
      if (column.first_fault.empty()) {
        places.push_back(place);
      } else if (column.has_numbers) {
        refuse("'{}', {}", file, column.first_fault);
      } else {
        remark("'{}': column '{}' holds no numbers, and is left out", file, header[variable_columns[place]]);
      }
    }
    return places;
  }

  std::vector<std::string> header;
  std::vector<Column> columns;
  size_t chain_column = 0;
  size_t draw_column = 0;
  std::vector<size_t> variable_columns;
  std::map<double, std::vector<Row>> chains;
  std::vector<double> values;
};

}  // namespace

CsvDraws::CsvDraws(const std::filesystem::path& path) {
  Table table;
  read_csv(read_text(path), [&](const CsvRow& row) { table.header.empty() ? table.try_header(row) : table.add(row); });
  const std::string name = path.string();
  if (table.header.empty()) refuse("'{}' is not a run file, nor a table with the columns 'chain' and 'draw'", name);
  const auto variables = table.numeric_variables(name);
  if (table.values.empty() || variables.empty()) refuse("'{}' holds no draws", name);

  const auto& [first_chain, first_rows] = *table.chains.begin();
  const auto length = i64(first_rows.size());
  info.model = kForeignModel;
  // In place of a seed, something that is equal only for a copy.
  info.seed =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(table.values.data()), 8 * table.values.size()});
  info.chains = i64(table.chains.size());
  info.parameters = info.choices = Json::array({Json::object()});
  for (const size_t place : variables) info.variables.push_back(table.header[table.variable_columns[place]]);
  progress = {{.draws = length, .target_draws = length, .finished = 1}};
  draws_.assign(info.variables.size(), {info.chains, length});

  i64 at = 0;
  for (auto& [chain, rows] : table.chains) {
    if (i64(rows.size()) != length) {
      refuse("'{}': chain {} has {} draws, but chain {} has {}", name, chain, rows.size(), first_chain, length);
    }
    std::ranges::stable_sort(rows, {}, &Table::Row::draw);
    if (const auto twin = std::ranges::adjacent_find(rows, {}, &Table::Row::draw); twin != rows.end()) {
      refuse("'{}': lines {} and {} are both draw {} of chain {}", name, twin[0].line, twin[1].line, twin->draw, chain);
    }
    for (const auto& row : rows) {
      for (size_t v = 0; v < draws_.size(); ++v) draws_[v].values[at] = table.values[row.first_value + variables[v]];
      ++at;
    }
  }
}

}  // namespace ergodic
