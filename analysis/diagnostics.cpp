#include "analysis/diagnostics.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/ess.h"
#include "analysis/ranks.h"
#include "analysis/rhat.h"
#include "analysis/tails.h"

namespace ergodic {
namespace {

double kurtosis_of(std::span<const double> values, double mean, double sd) {
  double sum = 0;
  for (const double value : values) {
    const double z = (value - mean) / sd;
    sum += z * z * z * z;
  }
  return sum / double(values.size());
}

void describe_values(std::span<const Draws> groups, Diagnostics& result, double& kurtosis,
                     std::optional<SortedValues>& kept) {
  std::vector<double> all;
  for (const Draws& group : groups) all.insert(all.end(), group.values.begin(), group.values.end());
  result.non_finite = std::ranges::count_if(all, [](double value) { return !std::isfinite(value); });
  if (all.empty() || result.non_finite > 0) return;
  result.mean = mean_of(all);
  result.sd = std::sqrt(variance_of(all));
  kurtosis = kurtosis_of(all, result.mean, result.sd);
  const SortedValues& sorted = kept.emplace(std::move(all));
  result.q5 = sorted.quantile(0.05);
  result.q50 = sorted.quantile(0.5);
  result.q95 = sorted.quantile(0.95);
}

double size_below(Draws halves, double quantile) {
  for (double& value : halves.values) value = value <= quantile ? 1 : 0;
  return effective_sample_size(halves);
}

void compare_chains(const Draws& halves, const Ranking& ranking, Diagnostics& result) {
  result.rhat_basic = scale_reduction(halves);
  // Two values that are equally common fold onto one, and leave the bulk figure alone.
  result.rhat = std::fmax(scale_reduction(ranking.scores()), scale_reduction(ranking.folded_scores(result.q50)));
}

Draws thin_to_shortest(std::span<const Draws> groups) {
  Draws thinned{0, std::ranges::min(groups, {}, &Draws::length).length};
  for (const Draws& group : groups) {
    for (i64 chain = 0; chain < group.chains; ++chain, ++thinned.chains) {
      for (i64 i = 0; i < thinned.length; ++i)
        thinned.values.push_back(group.chain(chain)[i * group.length / thinned.length]);
    }
  }
  return thinned;
}

}  // namespace

Diagnostics diagnose(std::span<const Draws> groups) {
  Diagnostics result;
  double kurtosis = kUndefined;
  std::optional<SortedValues> sorted;
  describe_values(groups, result, kurtosis, sorted);
  if (!(result.sd > 0)) return result;

  double draws = 0;
  for (const Draws& group : groups) draws += double(group.values.size());
  std::array<double, 4> inverse_sizes{};  // of the mean, the bulk and the two tails
  for (const Draws& group : groups) {
    const Draws halves = split_chains(group);
    const Ranking ranking(halves);
    const std::array sizes = {effective_sample_size(halves), effective_sample_size(ranking.scores()),
                              size_below(halves, result.q5), size_below(halves, result.q95)};
    const double weight = double(group.values.size()) / draws;
    for (size_t i = 0; i < sizes.size(); ++i) {
      // Among others, a group that cannot be judged counts as one draw per chain.
      const bool is_judged = !std::isnan(sizes[i]) || groups.size() == 1;
      inverse_sizes[i] += weight * weight / (is_judged ? sizes[i] : double(group.chains));
    }
    if (groups.size() == 1) compare_chains(halves, ranking, result);
  }
  if (groups.size() > 1) {
    const Draws halves = split_chains(thin_to_shortest(groups));
    compare_chains(halves, Ranking(halves), result);
  }
  const auto [of_mean, of_bulk, of_low, of_high] = inverse_sizes;
  result.ess_mean = 1 / of_mean;
  result.ess_bulk = 1 / of_bulk;
  result.ess_tail = std::isnan(of_low + of_high) ? kUndefined : 1 / std::max(of_low, of_high);
  result.mcse_mean = result.sd / std::sqrt(result.ess_mean);
  result.pareto_k = pareto_shape(sorted->values(), result.ess_bulk);
  result.events = result.ess_mean / kurtosis;
  return result;
}

}  // namespace ergodic
