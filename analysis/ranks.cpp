#include "analysis/ranks.h"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numbers>
#include <utility>

namespace ergodic {

SortedValues::SortedValues(std::vector<double> values) : values_(std::move(values)) {
  boost::sort::pdqsort_branchless(values_.begin(), values_.end());
}

double SortedValues::quantile(double probability) const {
  // R's own order of operations: the last place decides which draws lie at or below a quantile.
  const double index = 1 + double(values_.size() - 1) * probability;
  const double fraction = index - std::floor(index);
  const double low = values_[size_t(std::floor(index)) - 1];
  const double high = values_[size_t(std::ceil(index)) - 1];
  return low == high ? low : (1 - fraction) * low + fraction * high;
}

Ranking::Ranking(const Draws& draws) : chains_(draws.chains), length_(draws.length), order_(draws.values.size()) {
  std::vector<std::pair<double, u64>> sorted(order_.size());
  for (size_t i = 0; i < sorted.size(); ++i) sorted[i] = {draws.values[i], i};
  boost::sort::pdqsort_branchless(sorted.begin(), sorted.end(),
                                  [](const auto& a, const auto& b) { return a.first < b.first; });
  for (i64 i = 0; i < i64(sorted.size()); ++i) {
    order_[i] = sorted[i].second;
    if (i == 0 || sorted[i].first != sorted[i - 1].first) ties_.push_back({sorted[i].first, {i, i}});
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
