#include "lib/markov/state_values.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/core/error.h"
#include "lib/markov/matrix_file.h"

namespace ergodic::markov {
namespace {

double finite_entry(const CsvRow& row, size_t column) {
  const auto value = entry_of(row, column);
  if (!value || !std::isfinite(*value)) refuse("line {}: '{}' is not a finite number", row.line, row.cell(column));
  return *value;
}

bool ends_in_number(const CsvRow& row) { return entry_of(row, row.cells.size() - 1).has_value(); }

/// Half of a line of text is enough, so that a slip in one name cannot put the numbers in the order of the states.
bool is_header_of_states(const CsvRow& row, const Chain& chain) {
  const auto is_state = [&](std::string_view cell) { return chain.find_state(cell).has_value(); };
  if (ends_in_number(row)) return row.cells.size() > 2 && std::ranges::all_of(row.cells, is_state);
  const auto first = row.cells.first(std::min<size_t>(row.cells.size(), 32));
  return first.size() > 1 && 2 * std::ranges::count_if(first, is_state) >= std::ssize(first);
}

/// With two states, two numbers may be their values instead.
bool is_state_and_value(const CsvRow& row, const Chain& chain) {
  return row.cells.size() == 2 &&
         (chain.names.find(row.cells[0]).has_value() || !entry_of(row, 0) || chain.size() != 2);
}

}  // namespace

std::vector<double> read_state_values(const TextFile& file, const Chain& chain) {
  std::vector<double> values(chain.size());
  std::vector<bool> is_given(chain.size());
  std::vector<u32> order;  // from a header of names
  size_t next = 0;
  const auto give = [&](const CsvRow& row, size_t state, size_t column) {
    const double value = finite_entry(row, column);
    if (state >= values.size()) refuse("line {}: there are more numbers than the {} states", row.line, values.size());
    if (is_given[state]) refuse("line {}: the state '{}' is given twice", row.line, chain.name(state));
    is_given[state] = true;
    values[state] = value;
  };
  bool has_begun = false;
  read_csv(file, [&](const CsvRow& row) {
    if (!has_begun && is_header_of_states(row, chain)) {
      for (const auto cell : row.cells) order.push_back(chain.state_named(cell, fmt::format("line {}", row.line)));
      return;
    }
    has_begun = has_begun || ends_in_number(row);
    if (!has_begun) return;
    if (order.empty() && is_state_and_value(row, chain))
      return give(row, chain.state_named(row.cells[0], fmt::format("line {}", row.line)), 1);
    for (size_t column = 0; column < row.cells.size(); ++column, ++next)
      give(row, next < order.size() ? order[next] : next, column);
  });
  if (!has_begun) refuse("'{}' holds no numbers", file.name);
  if (next > 0 && next != (order.empty() ? values.size() : order.size()))
    refuse("'{}' has {} numbers, for {} states", file.name, next, values.size());
  return values;
}

std::vector<double> read_law(const TextFile& file, const Chain& chain) {
  auto law = read_state_values(file, chain);
  if (const auto least = std::ranges::min_element(law); *least < 0)
    refuse("'{}': the weight of '{}' is negative", file.name, chain.name(least - law.begin()));
  const double sum = std::accumulate(law.begin(), law.end(), 0.0);
  if (!(sum > 0) || std::isinf(sum)) refuse("'{}': the weights sum to {}", file.name, sum);
  for (double& weight : law) weight /= sum;
  return law;
}

}  // namespace ergodic::markov
