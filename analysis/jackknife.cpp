#include "analysis/jackknife.h"

#include <cmath>

#include "analysis/moments.h"

namespace ergodic {

void Moments::add(std::span<const double> values) {
  sums_[0] += double(values.size());
  for (int power = 1; power <= 4; ++power) sums_[power] += sum_of_powers(values, centre_, power);
}

void Moments::add(const Moments& other, double weight) {
  for (size_t power = 0; power < sums_.size(); ++power) sums_[power] += weight * other.sums_[power];
}

double Moments::raw(int power) const {
  double result = 0;
  double binomial = 1;
  for (int k = 0; k <= power; ++k) {
    result = result * centre_ + binomial * sums_.at(k) / sums_[0];
    binomial = binomial * (power - k) / (k + 1);
  }
  return result;
}

double Moments::variance() const {
  const double shift = sums_[1] / sums_[0];
  return sums_[2] / sums_[0] - shift * shift;
}

void Jackknife::add_variable(std::span<const Draws> groups, double mean) {
  Range all;
  for (const Draws& group : groups) all.last += i64(group.values.size());
  auto& blocks = blocks_.emplace_back(kMostBlocks, Moments(mean));
  auto& total = totals_.emplace_back(mean);
  // The chains, laid end to end, are cut into equal blocks.
  for (i64 block = 0; block < kMostBlocks; ++block) {
    i64 first = 0;
    for (const Draws& group : groups) {
      const Range here = all.part(block, kMostBlocks).within({first, first + i64(group.values.size())});
      if (!here.empty()) blocks[block].add(std::span(group.values).subspan(here.first - first, here.size()));
      first += i64(group.values.size());
    }
    total.add(blocks[block]);
  }
}

i64 Jackknife::blocks_for(double effective_size) {
  // About 2 sqrt(ESS) blocks balance the noise of few blocks against the bias of short ones.
  i64 count = kMostBlocks;
  while (count > 8 && !(double(count * count) <= 4 * effective_size)) count /= 2;
  return count;
}

double Jackknife::error_of(std::span<const double> values) {
  // Widened by the variance of Student's t, since the error is itself estimated from few blocks.
  const auto count = double(values.size());
  return (count - 1) * std::sqrt((count - 1) / (count - 3) * variance_of(values) / count);
}

Jackknife::Result Jackknife::estimate(const Function& function, double effective_size) const {
  const i64 count = blocks_for(effective_size);
  std::vector<double> values;
  for (i64 block = 0; block < count; ++block) {
    auto rest = totals_;
    const Range left_out = Range{0, kMostBlocks}.part(block, count);
    for (size_t variable = 0; variable < rest.size(); ++variable) {
      for (i64 i = left_out.first; i < left_out.last; ++i) rest[variable].add(blocks_[variable][i], -1);
    }
    values.push_back(function(rest));
  }
  return {function(totals_), error_of(values)};
}

}  // namespace ergodic
