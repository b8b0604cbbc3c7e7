#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "lib/core/integers.h"

namespace ergodic::markov {

/// A weight of any size: those of a long chain's states can span far more than a double does.
struct Scaled {
  Scaled() = default;

  template <class Real>
  explicit Scaled(Real value, i64 power = 0) {
    int own = 0;
    fraction = double(std::frexp(value, &own));
    exponent = fraction == 0 ? kLeast : power + own;
  }

  Scaled times(double above, double below) const {
    const Scaled a(above);
    const Scaled b(below);
    return Scaled(fraction * a.fraction / b.fraction, exponent + a.exponent - b.exponent);
  }

  /// Over 2^power.
  template <class Real = double>
  Real over(i64 power) const {
    return std::ldexp(Real(fraction), int(std::clamp<i64>(exponent - power, -20'000, 20'000)));
  }

  static constexpr i64 kLeast = -(i64{1} << 60);

  double fraction = 0;
  i64 exponent = kLeast;
};

/// The weights over their sum.
inline std::vector<double> normalised(std::span<const Scaled> weights) {
  const i64 power = std::ranges::max(weights, {}, &Scaled::exponent).exponent;
  long double sum = 0;
  for (const Scaled& weight : weights) sum += weight.over(power);
  std::vector<double> law(weights.size());
  std::ranges::transform(weights, law.begin(), [&](const Scaled& weight) { return double(weight.over(power) / sum); });
  return law;
}

}  // namespace ergodic::markov
