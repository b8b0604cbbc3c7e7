#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "lib/core/integers.h"

namespace ergodic::table {

/// The law of the marked balls among those drawn from an urn.
///
/// A sample is the quantile of a uniform number. Finding that takes time in proportion to the standard deviation, so we
/// first guess it, as Giles (2016, Algorithm 955) does for the Poisson law, and sum probabilities only where the guess
/// is too near a whole number to be sure. The guess changes the time, and never the sample.
struct Hypergeometric {
  /// The probability of the next count, or of the one before, over that of `k`.
  template <class Real>
  Real ratio_up(Real k) const {
    return (marked - k) * (drawn - k) / ((k + 1) * (balls - marked - drawn + k + 1));
  }
  template <class Real>
  Real ratio_down(Real k) const {
    return k * (balls - marked - drawn + k) / ((marked - k + 1) * (drawn - k + 1));
  }

  /// The least count whose cumulative probability is above `u`.
  double quantile(double u) const;

  double balls = 0;
  double marked = 0;
  double drawn = 0;
};

inline constexpr int kUnsure = -1;

/// The quantile at the normal score `z`, which is under 6 in size and right to `z_error`; or kUnsure. Real must hold
/// the counts exactly.
///
/// This is the Cornish-Fisher expansion to the fifth cumulant, with Sheppard's corrections. The margin is 1.4 times the
/// largest error that we found; the tests check it at the jumps of many laws.
template <class Real>
ERGODIC_INLINE Real guess_quantile(Real balls, Real marked, Real drawn, Real z, Real z_error) {
  const auto by = [](int divisor) { return 1 / Real(divisor); };
  const Real inverse = 1 / (balls + Real(1e-20));
  const Real p = marked * inverse;
  const Real q = drawn * inverse;
  const Real a = p * ((balls - marked) * inverse);
  const Real b = q * ((balls - drawn) * inverse);
  const Real sd = std::sqrt(std::max(a * b * (balls + 1), Real(1e-6)));
  const Real small = 1 / sd;
  // The cumulants over the variance; the last without its factor `third`.
  const Real third = (1 - 2 * p) * (1 - 2 * q);
  const Real fourth = (1 - 6 * (a + b)) + 30 * (a * b);
  const Real fifth = (1 - 12 * (a + b)) + 84 * (a * b);
  const Real s = z * z;
  const Real odd = (fourth * ((s - 3) * by(24)) - by(24)) - third * third * ((2 * s - 5) * by(36));
  const Real even = (fifth * (((s - 6) * s + 3) * by(120)) - fourth * (((s - 5) * s + 2) * by(24))) +
                    (third * third * (((12 * s - 53) * s + 17) * by(324)) + (s - 1) * (by(72) + a * b * by(3)));
  const Real x = (drawn * p + by(2) + third * ((s - 1) * by(6))) + z * sd + small * (z * odd + small * (third * even));
  const Real rounding = (sd + 2) * z_error + (drawn * p + 1) * (6 * std::numeric_limits<Real>::epsilon());
  const Real margin = (Real(0.018) + s * (Real(0.02) + Real(0.002) * s * s)) * small * (small * small) + rounding;
  const Real count = std::floor(x - margin);
  return ((x + margin < count + 1) & (count >= 0)) ? count : kUnsure;
}

/// The same for a small mean, from the first kTerms probabilities and a bound on the rest. `u` is right to 2^-23.
template <int kTerms, class Real>
ERGODIC_INLINE Real guess_small_quantile(Real balls, Real marked, Real drawn, Real u) {
  const Real rest = balls - marked - drawn;
  std::array<Real, kTerms> sums{1};
  Real weight = 1;
  Real ratio = 0;
  ERGODIC_UNROLL
  for (int k = 1; k < kTerms; ++k) {
    ratio = (marked - Real(k - 1)) * (drawn - Real(k - 1)) / (Real(k) * (std::abs(rest) + Real(k)));
    weight *= ratio;
    sums[k] = sums[k - 1] + weight;
  }
  // Ratios only fall. Once they are under 1/2, all further weights add up to less than twice the next.
  const Real least = (u - Real(1e-5)) * sums.back();
  const Real most = (u + Real(1e-5)) * (sums.back() + 2 * ratio * weight);
  Real from = 0;
  Real to = 0;
  ERGODIC_UNROLL
  for (const Real sum : sums) {
    from += sum <= least ? 1 : 0;
    to += sum <= most ? 1 : 0;
  }
  return ((from == to) & (rest >= 0) & (ratio * weight <= weight / 2) & (weight < Real(1e30))) ? from : kUnsure;
}

inline constexpr float kRoughScoreError = 3e-6F;

/// The normal score of any uniform number with these leading bits, right to kRoughScoreError; or 1000 in the far tails,
/// which no guess trusts.
ERGODIC_INLINE float rough_normal_score(u32 bits) {
  const bool is_upper = bits >> 31 != 0;
  const float tail = (float(std::int32_t(is_upper ? ~bits : bits)) + 0.5F) * 0x1p-32F;
  // w = -log2(4 t (1 - t)), from the exponent and the series of 2 atanh.
  const auto product = std::bit_cast<std::int32_t>(4 * tail * (1 - tail));
  const std::int32_t exponent = (product - std::bit_cast<std::int32_t>(0.70710678F)) >> 23;
  const auto mantissa = std::bit_cast<float>(product - exponent * (1 << 23));
  const float r = (mantissa - 1) / (mantissa + 1);
  const float s = r * r;
  const float w = -float(exponent) - r * (2.88539008F + s * (0.96179669F + s * (0.57707802F + s * 0.41219858F)));
  // A least-squares fit to z / (1 - 2 t) for w from 0 to 10.
  const float v = w - 5;
  const float v2 = v * v;
  const float low = (2.45331830F + 2.31161456e-1F * v) + v2 * (-4.53045856e-3F - 2.36926721e-4F * v);
  const float middle = (5.29174039e-5F - 3.57112156e-6F * v) + v2 * (-1.03913916e-7F + 3.77409076e-8F * v);
  const float fit = low + v2 * v2 * (middle + v2 * v2 * (-1.22502347e-9F - 1.36135407e-10F * v));
  const float size = w < 10 ? fit * (1 - 2 * tail) : 1000;
  return is_upper ? size : -size;
}

}  // namespace ergodic::table
