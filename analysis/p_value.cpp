#include "analysis/p_value.h"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <numeric>

namespace ergodic {
namespace {

std::vector<size_t> ascending_order(std::span<const double> values) {
  std::vector<size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return values[i]; });
  return order;
}

/// The 2.5% quantile of a beta law. For large counts it is normal, and the general method slow.
double lower_limit(double hits, double misses) {
  if (hits <= 0) return 0;
  if (std::min(hits, misses) < 1e6) return boost::math::ibeta_inv(hits, misses + 1, 0.025);
  const double share = hits / (hits + misses + 1);
  return share - 1.959964 * std::sqrt(share * (1 - share) / (hits + misses));
}

}  // namespace

PValue PValue::simulated(double extreme, double draws, double effective) {
  PValue p{.value = (1 + extreme) / (1 + draws), .extreme = extreme, .draws = draws, .effective = effective};
  p.is_bound = extreme == 0 && draws > 0;
  if (!(effective > 0)) return p;
  const double hits = extreme * (effective / draws);
  const double misses = (draws - extreme) * (effective / draws);
  const double share = (1 + hits) / (2 + effective);
  p.error = std::sqrt(share * (1 - share) / effective);
  // NOLINTNEXTLINE(readability-suspicious-call-argument): the upper limit is the lower one of the misses
  p.interval = {lower_limit(hits, misses), std::max(p.value, 1 - lower_limit(misses, hits))};
  return p;
}

PValue PValue::from_chains(double extreme, double draws, double of_share, double of_statistic) {
  const bool has_many_clumps = of_share * std::min(extreme, draws - extreme) > 100 * draws;
  return simulated(extreme, draws, std::fmin(draws, has_many_clumps ? of_share : std::fmin(of_share, of_statistic)));
}

std::vector<double> holm(std::span<const double> p_values) {
  std::vector<double> adjusted(p_values.size());
  auto left = double(p_values.size());
  double largest = 0;
  for (const size_t i : ascending_order(p_values))
    adjusted[i] = largest = std::clamp(p_values[i] * left--, largest, 1.0);
  return adjusted;
}

std::vector<double> benjamini_hochberg(std::span<const double> p_values) {
  std::vector<double> adjusted(p_values.size());
  const auto order = ascending_order(p_values);
  double least = 1;
  for (size_t rank = order.size(); rank > 0; --rank) {
    const size_t i = order[rank - 1];
    adjusted[i] = least = std::min(least, p_values[i] * double(order.size()) / double(rank));
  }
  return adjusted;
}

}  // namespace ergodic
