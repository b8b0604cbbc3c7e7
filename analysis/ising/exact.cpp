#include "analysis/ising/exact.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "lib/ising/scales.h"

namespace ergodic::ising {
namespace {

using Real = long double;

/// A function of beta, with its first two derivatives.
struct Jet {
  Real value = 0;
  Real slope = 0;
  Real curvature = 0;

  /// f of this, given f and its derivatives at `value`.
  Jet through(Real f, Real df, Real ddf) const { return {f, df * slope, ddf * slope * slope + df * curvature}; }
};

Jet operator+(Jet a, Jet b) { return {a.value + b.value, a.slope + b.slope, a.curvature + b.curvature}; }
Jet operator*(Real factor, Jet a) { return {factor * a.value, factor * a.slope, factor * a.curvature}; }
Jet operator*(Jet a, Jet b) {
  return {a.value * b.value, a.slope * b.value + a.value * b.slope,
          a.curvature * b.value + 2 * a.slope * b.slope + a.value * b.curvature};
}
Jet exp(Jet a) {
  const Real power = std::exp(a.value);
  return a.through(power, power, power);
}
Jet log(Jet a) { return a.through(std::log(a.value), 1 / a.value, -1 / (a.value * a.value)); }
Jet acosh(Jet a) {
  const Real root = std::sqrt((a.value - 1) * (a.value + 1));
  return a.through(std::acosh(a.value), 1 / root, -a.value / (root * root * root));
}

/// Z = (2 sinh 2 beta)^(N/2) / 2 times the sum of four products: of 2 cosh(rows gamma_k / 2) and of 2 sinh of
/// the same, over the odd and over the even k below 2 columns.
Jet log_partition(i64 rows, i64 columns, Real beta_value) {
  const Jet beta{beta_value, 1};
  const Jet sinh = 0.5L * (exp(2 * beta) + -1 * exp(-2 * beta));
  const Jet inverse_sinh = exp(-1 * log(sinh));
  const Jet tanh = (Jet{1} + -1 * exp(-2 * beta)) * exp(-1 * log(Jet{1} + exp(-2 * beta)));

  // A product is exp(exponent) times its factor. Products of large numbers would overflow.
  std::array<Jet, 2> exponents{};
  std::array<Jet, 2> cosh_factors{Jet{1}, Jet{1}};
  std::array<Jet, 2> sinh_factors{Jet{1}, Jet{1}};
  for (i64 k = 0; k < 2 * columns; ++k) {
    const Real angle = std::numbers::pi_v<Real> * Real(k) / Real(columns);
    const Jet gamma = k == 0 ? 2 * beta + log(tanh) : acosh(sinh + inverse_sinh + Jet{-std::cos(angle)});
    const Real sign = gamma.value < 0 ? -1 : 1;
    const Jet decay = exp(-sign * Real(rows) * gamma);
    exponents[k % 2] = exponents[k % 2] + sign * Real(rows) / 2 * gamma;
    cosh_factors[k % 2] = cosh_factors[k % 2] * (Jet{1} + decay);
    sinh_factors[k % 2] = sign * sinh_factors[k % 2] * (Jet{1} + -1 * decay);
  }
  const Jet even = exp(exponents[0] + -1 * exponents[1]) * (cosh_factors[0] + sinh_factors[0]);
  return Real(rows * columns) / 2 * log(2 * sinh) + exponents[1] +
         log(0.5L * (cosh_factors[1] + sinh_factors[1] + even));
}

}  // namespace

std::optional<ExactValues> exact_on_torus(const System& system) {
  const Lattice& lattice = system.lattice;
  if (lattice.dimension() != 2 || !lattice.periodic || system.field != 0 || system.beta < 0.01 || system.beta > 2) {
    return std::nullopt;
  }
  i64 columns = std::ranges::min(lattice.sides);
  i64 rows = lattice.longest_side();
  // Beyond some tens of correlation lengths the size no longer shows in a double.
  const double enough = 64 + 16 / std::abs(system.beta - critical_beta(2));
  if (double(columns) > enough) rows = columns = i64(enough);
  if (columns > 100'000) return std::nullopt;
  const Jet log_z = log_partition(rows, columns, system.beta);
  const auto sites = Real(rows * columns);
  const Real doubling = system.beta > critical_beta(2) ? std::numbers::ln2_v<Real> : 0;
  return ExactValues{double(-log_z.slope / sites), double(system.beta * system.beta * log_z.curvature / sites),
                     // An ordered lattice has two ground states, whatever its size.
                     double((log_z.value - doubling) / sites + doubling / Real(lattice.sites()))};
}

}  // namespace ergodic::ising
