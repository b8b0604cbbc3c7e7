#include "lib/table/pivot.h"

#include <cmath>
#include <utility>

#include "lib/core/math.h"

namespace ergodic::table {
namespace {

u32 other_than(u32 taken, size_t count, Random& random) {
  const u32 pick = random.below(u32(count - 1));
  return pick + u32(pick >= taken);
}

}  // namespace

Pivots::Pivots(const Fiber& fiber)
    : fiber_(fiber), log_weight_(fiber, Statistic::kFisher), links_(fiber.blocks.size()) {
  log_weight_.tabulate();
  for (const Cell& cell : fiber.cells) inverse_fitted_.push_back(cell.is_structural() ? 0 : 1 / cell.fitted);
  for (u32 index = 0; index < fiber.blocks.size(); ++index) {
    const Block& block = fiber.blocks[index];
    const auto rows = u32(block.rows());
    if (!block.is_complete) links_[index].resize(rows + block.columns());
    for (u32 row = 0; row < rows; ++row) {
      for (u32 column = 0; column < block.columns(); ++column) {
        const auto cell = u32(block.cell(row, column));
        if (fiber.cells[cell].is_structural()) continue;
        starts_.push_back({index, row, column});
        if (block.is_complete) continue;
        links_[index][row].push_back({cell, rows + column});
        links_[index][rows + column].push_back({cell, row});
      }
    }
  }
}

void Pivots::pick_rectangle(const Start& start, Random& random, std::vector<u32>& loop) const {
  const Block& block = fiber_.blocks[start.block];
  const u32 row = other_than(start.row, block.rows(), random);
  const u32 column = other_than(start.column, block.columns(), random);
  loop = {u32(block.cell(start.row, start.column)), u32(block.cell(start.row, column)), u32(block.cell(row, column)),
          u32(block.cell(row, start.column))};
}

// Walks along rows and columns in turn, never straight back. In each new row it mostly returns to the first column, if
// it can. The loop is empty if the walk meets itself or a dead end first.
void Pivots::walk_loop(const Start& start, Random& random, std::vector<u32>& loop) const {
  const Block& block = fiber_.blocks[start.block];
  loop = {u32(block.cell(start.row, start.column))};
  for (u32 line = start.row;;) {
    const auto& links = links_[start.block][line];
    if (links.size() < 2) return loop.clear();
    const u32 pick = random.below(u32(links.size() - 1));
    const Link link = links[pick].cell == loop.back() ? links.back() : links[pick];
    const bool to_row = link.line < block.rows();
    const auto lies_in_line = [&](u32 cell) {
      const size_t place = cell - block.first_cell;
      return link.line == (to_row ? place / block.columns() : block.rows() + place % block.columns());
    };
    if (lies_in_line(loop.front()) && !to_row) return loop.push_back(link.cell);
    if (std::ranges::any_of(loop, lies_in_line)) return loop.clear();
    loop.push_back(link.cell);
    line = link.line;
    const auto closing = u32(block.cell(to_row ? line : 0, start.column));
    if (to_row && !fiber_.cells[closing].is_structural() && random.below(8) > 0) return loop.push_back(closing);
  }
}

double Pivots::log_ratio(std::span<const i64> counts, std::span<const u32> loop, i64 amount) const {
  double cost = 0;
  for (const u32 cell : loop) {
    if (counts[cell] + amount < 0) return -HUGE_VAL;
    cost += log_weight_.term(cell, counts[cell] + amount) - log_weight_.term(cell, counts[cell]);
    amount = -amount;
  }
  return -cost;
}

i64 Pivots::propose(Random& random, std::vector<u32>& loop) const {
  const Start& start = starts_[random.below(u32(starts_.size()))];
  fiber_.blocks[start.block].is_complete ? pick_rectangle(start, random, loop) : walk_loop(start, random, loop);
  if (loop.empty()) return 0;

  // Where counts are large, steps of 1 would take the square of their spread to cross it.
  double precision = 0;
  for (const u32 cell : loop) precision += inverse_fitted_[cell];
  const auto reach = u32(precision < 4 ? 4 / std::sqrt(precision) : 1);
  const u32 pick = random.below(2 * reach);
  return pick % 2 == 0 ? 1 + pick / 2 : -1 - i64(pick / 2);
}

void Pivots::apply(std::span<i64> counts, std::span<const u32> loop, i64 amount) {
  for (const u32 cell : loop) counts[cell] += std::exchange(amount, -amount);
}

bool Pivots::step(std::span<i64> counts, Random& random, std::vector<u32>& loop) const {
  const i64 amount = propose(random, loop);
  if (amount == 0 || !random.accepts(log_ratio(counts, loop, amount))) return false;
  apply(counts, loop, amount);
  return true;
}

}  // namespace ergodic::table
