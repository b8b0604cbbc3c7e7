#include "analysis/ess.h"

#include <algorithm>
#include <cmath>

#include "analysis/moments.h"
#include "lib/core/math.h"

namespace ergodic {

double largest_effective_size(double draws) { return draws * reproducible::log10(draws); }

double scale_reduction(Autocovariance& covariance) {
  const auto length = double(covariance.series().length);
  if (length < 2) return kUndefined;
  return std::sqrt((variance_of(covariance.chain_means()) / covariance(0) + 1) * (length - 1) / length);
}

double effective_sample_size(Autocovariance& covariance) {
  const Series& draws = covariance.series();
  if (draws.length < 3) return kUndefined;
  const double within = covariance(0) * double(draws.length) / double(draws.length - 1);
  const double total = covariance(0) + (draws.chains > 1 ? variance_of(covariance.chain_means()) : 0);
  if (!(total > 0)) return kUndefined;
  const auto correlation = [&](i64 lag) { return lag == 0 ? 1 : 1 - (within - covariance(lag)) / total; };
  const auto pair_at = [&](i64 lag) { return correlation(lag) + correlation(lag + 1); };

  double time = -1;
  double smallest_pair = pair_at(0);
  i64 lag = 0;
  for (; lag + 5 < draws.length && pair_at(lag) > 0; lag += 2) {
    smallest_pair = std::min(smallest_pair, pair_at(lag));
    time += 2 * smallest_pair;
  }
  // The even lag at which the sum ends counts once, which steadies the estimate for antithetic chains.
  if (correlation(lag) > 0 || pair_at(lag) >= 0) time += correlation(lag);
  if (lag == 0) time = 2;  // too short to tell

  const auto size = double(draws.chains * draws.length);
  return time > 0 ? std::min(size / time, largest_effective_size(size)) : largest_effective_size(size);
}

}  // namespace ergodic
