#include "analysis/sorted_draws.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numeric>

#include "lib/core/large_vector.h"
#include "lib/core/simd.h"

// Draws are spread into bins of equal width, and crowded bins into finer ones. That leaves them so nearly in order that
// insertion finishes the job, several times faster than a sort by comparisons.
namespace ergodic {
namespace {

constexpr size_t kCrowded = 24;
constexpr size_t kFitsCache = 1 << 15;
constexpr int kMostLevels = 7;

struct Items {
  Items part(size_t first, size_t last) const { return {values.subspan(first, last - first), indices + first}; }

  std::span<double> values;
  u32* indices;
};

std::pair<double, double> range_of(std::span<const double> values) {
  double least = values[0];
  double most = values[0];
  with_best_instructions([&](auto /*has_bit_instructions*/) ERGODIC_INLINED {
    double low = least;
    double high = most;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (size_t i = 0; i < values.size(); ++i) {  // NOLINT(modernize-loop-convert)
      low = low < values[i] ? low : values[i];
      high = high > values[i] ? high : values[i];
    }
    least = low;
    most = high;
  });
  return {least, most};
}

void sort_by_comparisons(Items items) {
  std::vector<std::pair<double, u32>> pairs(items.values.size());
  for (size_t i = 0; i < pairs.size(); ++i) pairs[i] = {items.values[i], items.indices[i]};
  boost::sort::pdqsort_branchless(pairs.begin(), pairs.end(),
                                  [](const auto& a, const auto& b) { return a.first < b.first; });
  for (size_t i = 0; i < pairs.size(); ++i) std::tie(items.values[i], items.indices[i]) = pairs[i];
}

class Sorter {
 public:
  /// Null `indices` stand for 0, 1, 2, ...
  void spread(std::span<const double> values, const u32* indices, std::pair<double, double> range, Items to,
              int level) {
    if (std::isinf(range.second - range.first)) {
      std::ranges::copy(values, to.values.begin());
      std::iota(to.indices, to.indices + values.size(), 0);  // only the first level can overflow
      return sort_by_comparisons(to);
    }
    const size_t bins = values.size() > kFitsCache ? 1024 : 2 * values.size();
    const double scale = std::min((double(bins) - 0.5) / (range.second - range.first), 1e300);
    const auto place_of = [=](double value) { return u32((value - range.first) * scale); };
    std::vector<u32>& ends = ends_[level];
    ends.assign(bins, 0);
    for (const double value : values) ++ends[place_of(value)];
    std::vector<std::pair<u32, u32>> crowded;
    u32 total = 0;
    for (u32& end : ends) {
      if (end > kCrowded) crowded.emplace_back(total, total + end);
      total += std::exchange(end, total);
    }
    for (size_t i = 0; i < values.size(); ++i) {
      const u32 place = ends[place_of(values[i])]++;
      to.values[place] = values[i];
      to.indices[place] = indices != nullptr ? indices[i] : u32(i);
    }
    for (const auto& [first, last] : crowded) refine(to.part(first, last), level + 1);
  }

 private:
  void refine(Items items, int level) {
    const auto range = range_of(items.values);
    if (range.first == range.second) return;
    if (level == kMostLevels) return sort_by_comparisons(items);
    values_.assign(items.values.begin(), items.values.end());
    indices_.assign(items.indices, items.indices + items.values.size());
    spread(values_, indices_.data(), range, items, level);
  }

  std::array<std::vector<u32>, kMostLevels> ends_;
  std::vector<double> values_;
  std::vector<u32> indices_;
};

}  // namespace

SortedDraws::SortedDraws(std::span<const double> draws)
    : values(large_vector<double>(draws.size())), indices(large_vector<u32>(draws.size())) {
  if (draws.empty()) return;
  Sorter().spread(draws, nullptr, range_of(draws), {values, indices.data()}, 0);
  for (size_t i = 1; i < values.size(); ++i) {
    const double value = values[i];
    if (value >= values[i - 1]) continue;
    const u32 index = indices[i];
    size_t place = i;
    for (; place > 0 && value < values[place - 1]; --place) {
      values[place] = values[place - 1];
      indices[place] = indices[place - 1];
    }
    values[place] = value;
    indices[place] = index;
  }
}

double SortedDraws::quantile(double probability) const {
  // R's own order of operations: the last place decides which draws lie at or below a quantile.
  const double index = 1 + double(values.size() - 1) * probability;
  const double fraction = index - std::floor(index);
  const double low = values[size_t(std::floor(index)) - 1];
  const double high = values[size_t(std::ceil(index)) - 1];
  return low == high ? low : (1 - fraction) * low + fraction * high;
}

void SortedDraws::drop_middles(i64 length) {
  if (length % 2 == 0) return;
  size_t kept = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    values[kept] = values[i];
    indices[kept] = indices[i];
    kept += size_t(indices[i] % u32(length) != u32(length / 2));
  }
  values.resize(kept);
  indices.resize(kept);
}

}  // namespace ergodic
