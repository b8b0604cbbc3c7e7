#include "lib/table/hypergeometric.h"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <numbers>

namespace ergodic::table {

namespace {

// Weights relative to the mode's need no factorials, which would lose digits at large counts.
template <class Real>
double summed_quantile(const Hypergeometric& law, double u) {
  constexpr double kNegligible = 0x1p-60;
  const auto [balls, marked, drawn] = law;
  const auto up = [&](Real k) { return law.ratio_up(k); };
  const auto down = [&](Real k) { return law.ratio_down(k); };
  const Real mode = std::clamp(std::floor((marked + 1) * (drawn + 1) / (balls + 2)),
                               std::max(0.0, marked + drawn - balls), std::min(marked, drawn));
  const auto weight_beyond = [&](const auto& ratio, Real direction) {
    Real sum = 0;
    Real k = mode;
    Real weight = ratio(k);
    while (weight > kNegligible) {
      sum += weight;
      weight *= ratio(k += direction);
    }
    return sum;
  };
  const Real below = weight_beyond(down, -1);
  Real excess = u * (below + 1 + weight_beyond(up, 1)) - below;
  Real k = mode;
  if (excess < 0) {
    Real weight = down(k);
    while (excess < 0 && weight > kNegligible) {
      excess += weight;
      weight *= down(--k);
    }
  } else {
    for (Real weight = 1; (excess -= weight) >= 0 && (weight *= up(k)) > kNegligible;) ++k;
  }
  return double(k);
}

}  // namespace

double Hypergeometric::quantile(double u) const {
  if (drawn * marked > 16 * balls && u > 1e-9 && u < 1 - 1e-9) {
    using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const double count =
        guess_quantile(balls, marked, drawn, -std::numbers::sqrt2 * boost::math::erfc_inv(2 * u, InDoubles()), 1e-13);
    if (count != kUnsure) return count;
  }
  // Long sums need more digits.
  return drawn * marked > 1e4 * balls ? summed_quantile<long double>(*this, u) : summed_quantile<double>(*this, u);
}

}  // namespace ergodic::table
