#include "analysis/averages.h"

#include <cmath>

#include "analysis/moments.h"

namespace ergodic {

std::vector<Average> averages_of(const Pool& pool) {
  const RunInfo& info = pool.sources.front().run->info;
  const auto for_each_chain = [&](const auto& visit) {
    for (const Source& source : pool.sources) {
      for (i64 chain = 0; chain < source.run->info.chains && source.progress().draws > 0; ++chain) {
        visit(source.run->tallies_of(source.point, chain), double(source.progress().draws));
      }
    }
  };
  std::vector<double> means(info.tallies_per_chain());
  std::vector<double> squares(means.size());
  double draws = 0;
  double chains = 0;
  for_each_chain([&](std::span<const double> sums, double length) {
    for (size_t i = 0; i < means.size(); ++i) means[i] += sums[i];
    draws += length;
    ++chains;
  });
  for (double& mean : means) mean /= draws;
  for_each_chain([&](std::span<const double> sums, double length) {
    for (size_t i = 0; i < means.size(); ++i) squares[i] += length * std::pow(sums[i] / length - means[i], 2);
  });
  // Widened by the variance of Student's t.
  for (double& square : squares) square = chains > 3 ? std::sqrt(square / ((chains - 3) * draws)) : kUndefined;

  std::vector<Average> averages;
  i64 first = 0;
  for (const auto& [name, size] : info.tallies.items()) {
    const i64 last = first + size.get<i64>();
    averages.push_back(
        {name, {means.begin() + first, means.begin() + last}, {squares.begin() + first, squares.begin() + last}});
    first = last;
  }
  return averages;
}

}  // namespace ergodic
