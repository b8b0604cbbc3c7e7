#include "analysis/warmup.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/moments.h"

// The memory holds sums by variable, group of chains and batch.
namespace ergodic {
namespace {

constexpr i64 kBatches = 16;
constexpr i64 kMostGroups = 32;

bool is_steady(std::span<const double> batches) {
  const auto count = i64(batches.size());
  double squared_steps = 0;
  double drift = 0;
  for (i64 i = 0; i < count; ++i) {
    if (i % kBatches > 0) squared_steps += (batches[i] - batches[i - 1]) * (batches[i] - batches[i - 1]);
    if (i % kBatches >= kBatches / 2) drift += batches[i] - batches[i - kBatches / 2];
  }
  const double variance = variance_of(batches);
  if (!(variance > 0)) return true;
  // Von Neumann's ratio. The variance is over all chains, so chains that stay apart count as correlated.
  const i64 steps = count - count / kBatches;
  const double correlation = 1 - squared_steps / double(steps) / (2 * variance);
  return correlation < 0.5 && std::abs(drift) < 3 * std::sqrt(double(count) * variance);
}

}  // namespace

i64 BatchMeansWarmup::memory_size(i64 chains, i64 variables) const {
  return variables * std::min(chains, kMostGroups) * kBatches;
}

i64 BatchMeansWarmup::next_check(i64 draws) const {
  return std::max(2 * kBatches, 2 * i64(std::bit_floor(u64(draws))));
}

void BatchMeansWarmup::observe(std::span<double> memory, i64 first, const DrawBlock& block) const {
  const i64 window = next_check(first) / 2;
  const i64 groups = std::min(block.chains, kMostGroups);
  // Draw by draw, so that the sums round alike wherever the blocks were cut.
  for (i64 draw = std::max(first, window); draw < first + block.length; ++draw) {
    if (draw == window) std::ranges::fill(memory, 0);
    const i64 batch = (draw - window) * kBatches / window;
    for (i64 chain = 0; chain < block.chains; ++chain) {
      const i64 group = chain % kMostGroups;
      const auto members = double(ceil_div(block.chains - group, kMostGroups));
      for (i64 variable = 0; variable < block.variables; ++variable) {
        memory[(variable * groups + group) * kBatches + batch] += block.series(chain, variable)[draw - first] / members;
      }
    }
  }
}

bool BatchMeansWarmup::is_over(std::span<double> memory, i64 draws, i64 variables) const {
  const size_t size = memory.size() / variables;
  for (i64 variable = 0; variable < variables && draws < kMostDraws; ++variable) {
    if (!is_steady(memory.subspan(variable * size, size))) return false;
  }
  return true;
}

}  // namespace ergodic
