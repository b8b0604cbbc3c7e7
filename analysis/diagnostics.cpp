#include "analysis/diagnostics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "analysis/chain_checks.h"
#include "analysis/ess.h"
#include "analysis/groups.h"
#include "analysis/ranks.h"
#include "analysis/tails.h"

namespace ergodic {
namespace {

/// The effective sizes of the mean, the bulk and the two tails.
using Sizes = std::array<double, 4>;

/// In units of `unit`, so that squares neither overflow nor underflow.
Series scaled_halves(const Draws& draws, double unit) {
  return Series::halves(draws.chains, draws.length, [&, factor = 1 / unit](i64 index, std::span<double> values) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = draws.values[index + i] * factor;
  });
}

double size_below(const Draws& draws, double quantile) {
  return effective_sample_size(Series::halves(draws.chains, draws.length, [&](i64 index, std::span<double> values) {
    const double* from = draws.values.data() + index;
    for (size_t i = 0; i < values.size(); ++i) values[i] = from[i] <= quantile ? 1 : 0;
  }));
}

/// Gives the result the R-hats of these chains, and returns their sizes.
Sizes analyse(const Draws& draws, SortedDraws sorted, double unit, Diagnostics& result) {
  sorted.drop_middles(draws.length);
  const Ranking ranking(sorted, draws.chains, draws.length, result.q50);
  sorted = SortedDraws({});
  Autocovariance plain(scaled_halves(draws, unit));
  const double of_mean = effective_sample_size(plain);
  Autocovariance bulk(ranking.scores(), plain.known_lags());
  Autocovariance folded(ranking.folded_scores(), 1);
  result.rhat_basic = scale_reduction(plain);
  // Two values that are equally common fold onto one, and leave the bulk figure alone.
  result.rhat = std::fmax(scale_reduction(bulk), scale_reduction(folded));
  const Sizes sizes = {of_mean, effective_sample_size(bulk), size_below(draws, result.q5),
                       size_below(draws, result.q95)};
  const double cap = largest_effective_size(double(draws.chains * (draws.length - draws.length % 2)));
  result.is_capped |= i64(std::max(sizes[0], sizes[1]) >= cap && draws.length >= 12);
  return sizes;
}

Draws thin_to_shortest(std::span<const Draws> groups) {
  Draws thinned{0, std::ranges::min_element(groups, {}, &Draws::length)->length};
  for (const Draws& group : groups) {
    for (i64 chain = 0; chain < group.chains; ++chain, ++thinned.chains) {
      for (i64 i = 0; i < thinned.length; ++i)
        thinned.values.push_back(group.chain(chain)[i * group.length / thinned.length]);
    }
  }
  return thinned;
}

/// The variances of the groups' sums add. Among others, a group that cannot be judged counts as one draw per chain.
double pooled_size(std::span<const Draws> groups, const std::function<double(size_t)>& size_of) {
  if (groups.size() == 1) return size_of(0);
  double draws = 0;
  double variance = 0;
  for (size_t i = 0; i < groups.size(); ++i) {
    const auto count = double(groups[i].values.size());
    const double size = size_of(i);
    draws += count;
    variance += count * count / (std::isnan(size) ? double(groups[i].chains) : size);
  }
  return draws * draws / variance;
}

}  // namespace

double effective_size_of(std::span<const Draws> groups) {
  return pooled_size(groups, [&](size_t i) { return effective_sample_size(Series::halves(groups[i])); });
}

Diagnostics diagnose(std::span<const Draws> groups, i64 superchains) {
  Diagnostics result;
  if (groups.empty()) return result;
  const auto copy = groups.size() > 1 ? joined(groups) : std::vector<double>();
  const std::span<const double> all = groups.size() > 1 ? copy : groups[0].values;
  const auto count = double(all.size());
  const double mean = mean_of(all);
  if (!std::isfinite(mean)) find_non_finite(groups, result);
  if (result.non_finite > 0) return result;

  SortedDraws sorted(all);
  result.mean = mean;
  result.q5 = sorted.quantile(0.05);
  result.q50 = sorted.quantile(0.5);
  result.q95 = sorted.quantile(0.95);
  const double unit =
      std::ldexp(1.0, std::clamp(std::ilogb(sorted.values.back() - sorted.values.front()), -1000, 1000));
  result.sd = unit * std::sqrt(sum_of_powers(all, mean, 2, unit) / (count - 1));
  if (!(result.sd > 0)) return result;
  const double kurtosis = sum_of_powers(all, mean, 4, result.sd) / count;
  const Tails tails(sorted.values);

  std::vector<Sizes> sizes;
  if (groups.size() == 1) {
    sizes.push_back(analyse(groups[0], std::move(sorted), unit, result));
  } else {
    for (const Draws& group : groups) sizes.push_back(analyse(group, SortedDraws(group.values), unit, result));
    const Draws thinned = thin_to_shortest(groups);
    analyse(thinned, SortedDraws(thinned.values), unit, result);
  }
  const auto pooled = [&](size_t kind) {
    return pooled_size(groups, [&](size_t group) { return sizes[group][kind]; });
  };
  result.ess_mean = pooled(0);
  result.ess_bulk = pooled(1);
  result.ess_tail = std::isnan(pooled(2) + pooled(3)) ? kUndefined : std::min(pooled(2), pooled(3));
  result.mcse_mean = result.sd / std::sqrt(result.ess_mean);
  result.events = result.ess_mean / kurtosis;
  result.pareto_k = tails.pareto_shape(result.ess_bulk);
  find_stuck_chains(groups, result);
  compare_chain_means(groups, superchains, result);

  // Chains this short show no autocorrelation, but many of them show the error of their mean.
  const bool are_short = std::ranges::max_element(groups, {}, &Draws::length)->length < 12;
  if ((are_short || superchains > 0) && result.mcse_between > 0) {
    result.mcse_mean = result.mcse_between;
    result.ess_mean = result.sd / result.mcse_mean * (result.sd / result.mcse_mean);
    result.events = result.ess_mean / kurtosis;
  }
  return result;
}

}  // namespace ergodic
