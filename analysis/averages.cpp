#include "analysis/averages.h"

#include <numeric>

#include "analysis/moments.h"

namespace ergodic {

std::vector<Average> averages_of(const Pool& pool) {
  std::vector<std::span<const double>> sums;  // by chain
  std::vector<double> lengths;
  for (const Source& source : pool.sources) {
    for (i64 chain = 0; chain < source.run->info.chains && source.progress().draws > 0; ++chain) {
      sums.push_back(source.run->tallies_of(source.point, chain));
      lengths.push_back(double(source.progress().draws));
    }
  }
  const double draws = std::accumulate(lengths.begin(), lengths.end(), 0.0);
  std::vector<double> chain_means(sums.size());
  std::vector<Average> averages;
  i64 tally = 0;
  for (const auto& [name, size] : pool.info().tallies.items()) {
    Average& average = averages.emplace_back(Average{name, {}, {}});
    for (const i64 last = tally + size.get<i64>(); tally < last; ++tally) {
      double sum = 0;
      for (size_t chain = 0; chain < sums.size(); ++chain) {
        sum += sums[chain][tally];
        chain_means[chain] = sums[chain][tally] / lengths[chain];
      }
      average.means.push_back(sum / draws);
      average.errors.push_back(error_between(chain_means, lengths, sum / draws));
    }
  }
  return averages;
}

}  // namespace ergodic
