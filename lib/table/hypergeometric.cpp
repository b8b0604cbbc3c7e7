#include "lib/table/hypergeometric.h"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <numbers>

namespace ergodic::table {

double Hypergeometric::quantile(double u) const {
  if (drawn * marked > 16 * balls && u > 1e-9 && u < 1 - 1e-9) {
    using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const double count = guess(-std::numbers::sqrt2 * boost::math::erfc_inv(2 * u, InDoubles()), 1e-13);
    if (count != kUnsure) return count;
  }
  return summed_quantile(u);
}

// Weights relative to the mode's need no factorials, which would lose digits at large counts.
double Hypergeometric::summed_quantile(double u) const {
  constexpr double kNegligible = 0x1p-60;
  const double rest = balls - marked - drawn;
  const auto up = [&](double k) { return ratio_up(k); };
  const auto down = [&](double k) { return ratio_down(k); };
  const double mode =
      std::clamp(std::floor((marked + 1) * (drawn + 1) / (balls + 2)), std::max(0.0, -rest), std::min(marked, drawn));
  const auto weight_beyond = [&](const auto& ratio, double direction) {
    double sum = 0;
    for (double k = mode, weight = ratio(k); weight > kNegligible; k += direction, weight *= ratio(k)) sum += weight;
    return sum;
  };
  const double below = weight_beyond(down, -1);
  double excess = u * (below + 1 + weight_beyond(up, 1)) - below;
  double k = mode;
  if (excess < 0) {
    for (double weight = down(k); excess < 0 && weight > kNegligible; weight *= down(--k)) excess += weight;
  } else {
    for (double weight = 1; (excess -= weight) >= 0 && (weight *= up(k)) > kNegligible;) ++k;
  }
  return k;
}

}  // namespace ergodic::table
