#include "lib/table/network.h"

#include <algorithm>
#include <limits>
#include <memory_resource>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "lib/core/math.h"

namespace ergodic::table {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Lays out the layers of one block. A node's key holds its remaining column sums as digits.
class Builder {
 public:
  Builder(const Fiber& fiber, const Block& block, Budget& budget) : fiber_(fiber), block_(block), budget_(budget) {
    u64 unit = 1;
    for (const i64 sum : block.column_sums) {
      units_.push_back(unit);
      keys_[0] += unit * sum;
      if (__builtin_mul_overflow(unit, u64(sum) + 1, &unit)) throw Budget::Spent{};
    }
  }

  /// Adds the layer of a cell, whose edges hold counts less the returned least one in place of terms.
  Range add_layer(Network::Layer& layer, size_t row, size_t column) {
    const i64 in_later_rows = std::reduce(block_.row_sums.begin() + i64(row) + 1, block_.row_sums.end());
    std::vector<Range> choices;
    Range all{std::numeric_limits<i64>::max(), 0};
    for (const u64 key : keys_) {
      const Range counts = choices.emplace_back(counts_for(key, row, column, in_later_rows));
      budget_.spend(2 + std::max<i64>(counts.size(), 0));
      if (!counts.empty()) all = {std::min(all.first, counts.first), std::max(all.last, counts.last)};
    }
    budget_.spend(all.size());
    const std::vector<u64> keys = std::exchange(keys_, {});
    const auto for_each_edge = [&](const auto& visit) {
      for (size_t node = 0; node < keys.size(); ++node) {
        for (i64 count = choices[node].first; count < choices[node].last; ++count) {
          visit(count, keys[node] - count * units_[column]);
        }
      }
    };
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<u64, u32> numbers(&memory);
    numbers.reserve(2 * keys.size());
    for_each_edge([&](i64 count, u64 key) {
      const auto [entry, is_new] = numbers.try_emplace(key, u32(keys_.size()));
      if (is_new) keys_.push_back(key);
      layer.edges.push_back({entry->second, u32(count - all.first)});
    });
    size_t next = 0;
    for (const Range counts : choices) {
      layer.nodes.push_back({next, next + size_t(std::max<i64>(counts.size(), 0))});
      next = layer.nodes.back().last_edge;
    }
    return all;
  }

 private:
  /// The counts that leave the rest of the row room in the later columns.
  Range counts_for(u64 key, size_t row, size_t column, i64 in_later_rows) const {
    i64 in_row = -in_later_rows;
    i64 room = 0;
    i64 here = 0;
    for (size_t j = 0; j < block_.columns(); ++j) {
      const u64 base = block_.column_sums[j] + 1;
      const auto left = i64(key % base);
      key /= base;
      in_row += left;
      if (fiber_.cells[block_.cell(row, j)].is_structural()) continue;
      if (j == column) here = left;
      if (j > column) room += left;
    }
    return {std::max<i64>(0, in_row - room), std::min(in_row, here) + 1};
  }

  const Fiber& fiber_;
  const Block& block_;
  Budget& budget_;
  std::vector<u64> units_;
  std::vector<u64> keys_{0};
};

/// Gives a layer its probabilities and bounds. `later` holds the relative weight of all paths from each node of the
/// next layer, and receives that of this one.
void weigh(Network::Layer& layer, const Network::Layer& next, const std::vector<double>& weights,
           std::vector<double>& later) {
  std::vector<double> totals;
  for (Network::Node& node : layer.nodes) {
    const auto edges = std::span(layer.edges).subspan(node.first_edge, node.last_edge - node.first_edge);
    double total = 0;
    node.least = kInfinity;
    node.most = -kInfinity;
    for (Network::Edge& edge : edges) {
      total += edge.probability = weights[edge.term] * later[edge.target];
      node.least = std::min(node.least, layer.terms[edge.term] + next.nodes[edge.target].least);
      node.most = std::max(node.most, layer.terms[edge.term] + next.nodes[edge.target].most);
    }
    for (Network::Edge& edge : edges) edge.probability = total > 0 ? edge.probability / total : 0;
    totals.push_back(total);
  }
  const double largest = std::ranges::max(totals);
  for (double& total : totals) total /= largest;
  later = std::move(totals);
}

}  // namespace

Network::Network(const Fiber& fiber, const Statistic& statistic, Budget& budget) {
  budget.spend(4 * i64(fiber.cells.size()));
  layers.resize(fiber.cells.size() + 1);
  std::vector<Range> counts;
  for (const Block& block : fiber.blocks) {
    Builder builder(fiber, block, budget);
    for (size_t i = 0; i < block.rows() * block.columns(); ++i) {
      counts.push_back(builder.add_layer(layers[block.first_cell + i], i / block.columns(), i % block.columns()));
    }
  }
  layers.back().nodes.resize(1);

  const Statistic log_weight(fiber, Statistic::kFisher);
  std::vector<double> later = {1};
  for (size_t cell = fiber.cells.size(); cell-- > 0;) {
    std::vector<double> weights;
    for (i64 count = counts[cell].first; count < counts[cell].last; ++count) {
      layers[cell].terms.push_back(statistic.term(cell, count));
      weights.push_back(reproducible::exp(-log_weight.term(cell, count)));
    }
    weigh(layers[cell], layers[cell + 1], weights, later);
  }
}

}  // namespace ergodic::table
