#include "lib/table/totals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>

#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic::table {
namespace {

struct Axis {
  const char* name;
  std::vector<std::string> Table::*labels;
  size_t Table::Place::*index;
};

constexpr std::array kAxes = {Axis{"row", &Table::rows, &Table::Place::row},
                              Axis{"column", &Table::columns, &Table::Place::column}};

struct Suspect {
  size_t index = 0;
  bool is_evident = false;  ///< by its label, or since counts would hardly add up so by chance
};

/// Very roughly, how likely counts are to add up as they do here; nothing if this one is not the others' sum.
std::optional<double> chance_of_sum(const Table& table, const Axis& axis, size_t index) {
  std::vector<i64> excess(table.counts.size());
  for (size_t cell = 0; cell < table.counts.size(); ++cell) {
    Table::Place place = table.place_of(cell);
    const i64 sign = place.*axis.index == index ? -1 : 1;
    place.*axis.index = index;
    excess[table.index_of(place)] += sign * std::max<i64>(table.counts[cell], 0);
  }
  if (std::ranges::any_of(excess, std::identity())) return std::nullopt;
  double chance = 1;
  for (size_t cell = 0; cell < table.counts.size(); ++cell) {
    if (table.place_of(cell).*axis.index != index) continue;
    chance /= std::sqrt(1 + 4 * std::numbers::pi * double(std::max<i64>(table.counts[cell], 0)));
  }
  return chance;
}

std::optional<Suspect> find_suspect(const Table& table, const Axis& axis) {
  const auto& labels = table.*axis.labels;
  for (const size_t index : {labels.size() - 1, size_t{0}}) {
    const std::string label = lower_case(labels[index]);
    if (is_one_of(label, {"total", "totals", "sum", "grand total", "row total", "column total"}))
      return {{index, true}};
    if (labels.size() < 3) continue;
    if (const auto chance = chance_of_sum(table, axis, index); chance && *chance < 1) {
      return {{index, *chance < 0.01 || label == "all" || label.find("tot") != std::string::npos}};
    }
  }
  return std::nullopt;
}

void remove(Table& table, const Axis& axis, size_t index) {
  std::vector<i64> kept;
  for (size_t cell = 0; cell < table.counts.size(); ++cell) {
    if (table.place_of(cell).*axis.index != index) kept.push_back(table.counts[cell]);
  }
  table.counts = std::move(kept);
  auto& labels = table.*axis.labels;
  labels.erase(labels.begin() + i64(index));
}

}  // namespace

void handle_totals(Table& table, const std::string& handling, const std::vector<i64>& lines) {
  if (handling == "counts") return;
  const std::array suspects = {find_suspect(table, kAxes[0]), find_suspect(table, kAxes[1])};
  std::vector<std::string> found;
  for (size_t a = 0; a < kAxes.size(); ++a) {
    if (!suspects[a]) continue;
    const size_t index = suspects[a]->index;
    found.push_back(fmt::format("{} '{}'{}", kAxes[a].name, (table.*kAxes[a].labels)[index],
                                a == 0 && !lines.empty() ? fmt::format(" (line {})", lines[index]) : ""));
    if (handling == "drop") remove(table, kAxes[a], index);
  }
  if (found.empty()) return;
  const std::string what = found.size() == 1 ? found[0] : found[0] + " and " + found[1];
  if (table.counts.empty()) refuse("'{}' holds nothing but totals", table.name);
  if (handling == "drop") return table.notes.push_back("left out the totals in " + what);
  if (found.size() == 2 || (suspects[0] ? suspects[0] : suspects[1])->is_evident) {
    refuse("'{}' seems to have totals in {}; leave them out with --totals drop, or test them with --totals counts",
           table.name, what);
  }
  table.notes.push_back(what + " is the sum of the others; if it holds totals, use --totals drop");
}

}  // namespace ergodic::table
