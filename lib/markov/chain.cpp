#include "lib/markov/chain.h"

#include <algorithm>
#include <numeric>

#include "lib/core/error.h"
#include "lib/core/large_vector.h"
#include "lib/core/text.h"

namespace ergodic::markov {
namespace {

/// `for_each(visit)` calls `visit(from, to, value)` for all entries. Each row keeps their order.
template <class ForEach>
Matrix gather_rows(size_t size, const ForEach& for_each) {
  Matrix matrix;
  matrix.starts.assign(size + 2, 0);
  for_each([&](u32 from, u32 /*to*/, double /*value*/) { ++matrix.starts[from + 2]; });
  std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
  matrix.targets = large_vector<u32>(matrix.starts.back());
  matrix.values = large_vector<double>(matrix.starts.back());
  for_each([&](u32 from, u32 to, double value) {
    const size_t place = matrix.starts[from + 1]++;
    matrix.targets[place] = to;
    matrix.values[place] = value;
  });
  matrix.starts.pop_back();
  return matrix;
}

}  // namespace

Matrix Matrix::from_entries(size_t size, std::span<const Entry> entries) {
  const auto by_column = [&](const auto& visit) {
    for (const auto& [from, to, value] : entries) {
      if (value != 0) visit(to, from, value);
    }
  };
  return gather_rows(size, by_column).transposed();
}

Matrix Matrix::transposed() const {
  return gather_rows(size(), [&](const auto& visit) {
    for (u32 row = 0; row < size(); ++row) for_row(row, [&](u32 to, double value) { visit(to, row, value); });
  });
}

double Matrix::at(size_t from, size_t to) const {
  const auto row = targets_of(from);
  const auto found = std::ranges::lower_bound(row, to);
  return found != row.end() && *found == to ? values[starts[from] + (found - row.begin())] : 0;
}

double Matrix::row_sum(size_t row) const {
  long double sum = 0;
  for_row(row, [&](u32 /*to*/, double value) { sum += value; });
  return double(sum);
}

Matrix Matrix::part(std::span<const u32> states, std::span<const u32> places) const {
  Matrix part;
  for (const u32 state : states) {
    for_row(state, [&](u32 to, double value) {
      if (places[to] < states.size() && states[places[to]] == to) part.add(places[to], value);
    });
    part.end_vertex();
  }
  return part;
}

Matrix Matrix::part(std::span<const u32> states) const {
  std::vector<u32> places(size());
  for (u32 place = 0; place < states.size(); ++place) places[states[place]] = place;
  return part(states, places);
}

std::optional<u32> Chain::find_state(std::string_view name) const {
  if (const auto state = names.find(name)) return u32(*state);
  const auto is_alike = [&](const std::string& other) { return are_alike(name, other); };
  if (std::ranges::count_if(names.all(), is_alike) != 1) return std::nullopt;
  return u32(std::ranges::find_if(names.all(), is_alike) - names.all().begin());
}

u32 Chain::state_named(std::string_view name, std::string_view option) const {
  const auto state = find_state(name);
  if (!state) refuse("{}: there is no state '{}'; the states are {}", option, name, format_list(names.all()));
  return *state;
}

std::vector<u32> Chain::states_named(std::string_view list, std::string_view option) const {
  std::vector<u32> states;
  for (const auto name : names.find(list) ? std::vector{list} : split(list, ','))
    states.push_back(state_named(name, option));
  return states;
}

}  // namespace ergodic::markov
