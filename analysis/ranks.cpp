#include "analysis/ranks.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>
#include <utility>

namespace ergodic {
namespace {

/// An integer that sorts as the number does.
u64 sort_key(double value) {
  const auto bits = std::bit_cast<u64>(value + 0.0);
  return bits >> 63 != 0 ? ~bits : bits | u64{1} << 63;
}

}  // namespace

SortedValues::SortedValues(std::vector<double> values) : values_(std::move(values)) {
  hwy::Sorter()(values_.data(), values_.size(), hwy::SortAscending());
}

double SortedValues::quantile(double probability) const {
  // R's own order of operations: the last place decides which draws lie at or below a quantile.
  const double index = 1 + double(values_.size() - 1) * probability;
  const double fraction = index - std::floor(index);
  const double low = values_[size_t(std::floor(index)) - 1];
  const double high = values_[size_t(std::ceil(index)) - 1];
  return low == high ? low : (1 - fraction) * low + fraction * high;
}

Ranking::Ranking(const Draws& draws)
    : chains_(draws.chains), length_(draws.length), order_(draws.values.size()) {
  std::vector<hwy::uint128_t> keys(order_.size());
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = {.lo = i, .hi = sort_key(draws.values[i])};
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
  for (i64 i = 0; i < i64(keys.size()); ++i) {
    order_[i] = keys[i].lo;
    if (i == 0 || keys[i].hi != keys[i - 1].hi) ties_.push_back({draws.values[order_[i]], {i, i}});
    ++ties_.back().places.last;
  }
}

Draws Ranking::scores() const { return scores_of(ties_); }

Draws Ranking::folded_scores(double centre) const {
  auto folded = ties_;
  const auto above = std::ranges::partition_point(folded, [&](const Tie& tie) { return tie.value < centre; });
  for (Tie& tie : folded) tie.value = std::abs(tie.value - centre);
  std::reverse(folded.begin(), above);
  std::ranges::inplace_merge(folded, above, {}, &Tie::value);
  return scores_of(folded);
}

Draws Ranking::scores_of(std::span<const Tie> ascending) const {
  Draws scores{chains_, length_};
  i64 below = 0;
  for (auto first = ascending.begin(), last = first; first != ascending.end(); first = last) {
    i64 count = 0;
    for (; last != ascending.end() && last->value == first->value; ++last) count += last->places.size();
    const double rank = double(below) + double(count + 1) / 2;
    const double score =
        -std::numbers::sqrt2 * boost::math::erfc_inv(2 * (rank - 0.375) / (double(order_.size()) + 0.25));
    for (const Tie& tie : std::span(first, last)) {
      for (i64 place = tie.places.first; place < tie.places.last; ++place) scores.values[order_[place]] = score;
    }
    below += count;
  }
  return scores;
}

}  // namespace ergodic
