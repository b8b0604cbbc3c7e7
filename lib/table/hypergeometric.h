#pragma once

#include <array>
#include <bit>
#include <cmath>

#include "lib/core/integers.h"

namespace ergodic::table {

/// The law of the marked balls among those drawn from an urn. Counts are doubles, for the sake of vectors.
///
/// A sample is the quantile of a uniform number. Finding that takes time in proportion to the standard deviation, so we
/// first guess it, as Giles (2016, Algorithm 955) does for the Poisson law, and sum probabilities only where the guess
/// is too near a whole number to be sure. The guess changes the time, and never the sample.
struct Hypergeometric {
  static constexpr double kUnsure = -1;

  /// The probability of the next count, or of the one before, over that of `k`.
  double ratio_up(double k) const { return (marked - k) * (drawn - k) / ((k + 1) * (balls - marked - drawn + k + 1)); }
  double ratio_down(double k) const { return k * (balls - marked - drawn + k) / ((marked - k + 1) * (drawn - k + 1)); }

  /// The least count whose cumulative probability is above `u`.
  double quantile(double u) const;

  /// The same by summing probabilities alone.
  double summed_quantile(double u) const;

  /// The quantile at the normal score `z`, which is under 6 in size and right to `z_error`; or kUnsure.
  ///
  /// This is the Cornish-Fisher expansion with Sheppard's corrections. The margin is at least 1.4 times its largest
  /// error, which the tests check at the jumps of many laws.
  ERGODIC_INLINE double guess(double z, double z_error) const {
    const double inverse = 1 / (balls + 1e-300);
    const double p = marked * inverse;
    const double q = drawn * inverse;
    const double a = p * (balls - marked) * inverse;
    const double b = q * (balls - drawn) * inverse;
    const double sd = std::sqrt(a * b * (balls + 1) + 1e-6);
    const double small = 1 / sd;
    const double third = (1 - 2 * p) * (1 - 2 * q);
    const double fourth = 1 - 6 * (a + b) + 30 * a * b;
    const double square = z * z;
    const double bend = (fourth * (square - 3) - 1) * (1.0 / 24) - third * third * (square - 2.5) * (1.0 / 18);
    const double x = drawn * p + 0.5 + z * (sd + bend * small) + third * (square - 1) * (1.0 / 6);
    const double margin = (0.04 + 0.015 * square * square) * small * small + (sd + 2) * z_error + 1e-15 * x;
    const double count = std::floor(x - margin);
    return (x + margin < count + 1) & (count >= 0) ? count : kUnsure;
  }

  double balls = 0;
  double marked = 0;
  double drawn = 0;
};

inline constexpr double kRoughScoreError = 2e-6;

/// The normal score of any uniform number with these leading bits, right to kRoughScoreError; or 1e6 in the far tails,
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
  constexpr std::array kFit = {-1.22502347e-09F, 3.77409076e-08F,  -1.03913916e-07F, -3.57112156e-06F, 5.29174039e-05F,
                               -2.36926721e-04F, -4.53045856e-03F, 2.31161456e-01F,  2.45331830e+00F};
  float fit = -1.36135407e-10F;
  ERGODIC_UNROLL
  for (const float coefficient : kFit) fit = fit * (w - 5) + coefficient;
  const float size = w < 10 ? fit * (1 - 2 * tail) : 1e6F;
  return is_upper ? size : -size;
}

}  // namespace ergodic::table
