#include "tests/support/tables.h"

#include <cmath>
#include <functional>

#include "lib/core/text.h"

namespace ergodic::testing {

table::Table table_of(std::string_view text) {
  table::Table table;
  for (const auto row : split(text, '/')) {
    table.rows.emplace_back();
    for (const auto cell : split(row, ' '))
      table.counts.push_back(i64(to_number(cell).value_or(table::kStructuralZero)));
  }
  table.columns.resize(table.counts.size() / table.rows.size());
  return table;
}

std::map<std::vector<i64>, double> all_tables(const table::Table& table) {
  std::map<std::array<size_t, 3>, i64> left;  // by axis, stratum and line
  const auto sums_of = [&](size_t cell) {
    const auto [stratum, row, column] = table.place_of(cell);
    return std::pair(&left[{0, stratum, row}], &left[{1, stratum, column}]);
  };
  const auto add = [&](size_t cell, i64 count) {
    *sums_of(cell).first += count;
    *sums_of(cell).second += count;
  };
  for (size_t cell = 0; cell < table.counts.size(); ++cell) add(cell, std::max<i64>(table.counts[cell], 0));

  std::map<std::vector<i64>, double> tables;
  std::vector<i64> counts = table.counts;
  double total = 0;
  const std::function<void(size_t, double)> fill = [&](size_t cell, double weight) {
    if (cell > 0 && cell % table.columns.size() == 0 && *sums_of(cell - 1).first != 0) return;
    if (cell == counts.size()) {
      total += tables[counts] = weight;
      return;
    }
    if (counts[cell] == table::kStructuralZero) return fill(cell + 1, weight);
    for (i64 count = 0; count <= std::min(*sums_of(cell).first, *sums_of(cell).second); ++count) {
      counts[cell] = count;
      add(cell, -count);
      fill(cell + 1, weight / std::tgamma(double(count + 1)));
      add(cell, count);
    }
  };
  fill(0, 1);
  for (auto& [key, probability] : tables) probability /= total;
  return tables;
}

}  // namespace ergodic::testing
