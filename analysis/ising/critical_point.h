#pragma once

#include <optional>
#include <vector>

#include "analysis/ising/reweighting.h"

namespace ergodic::ising {

struct Figure {
  double value = 0;
  double error = 0;
};

/// The Binder cumulant of one size, on the stretches of beta where it is known.
struct BinderCurve {
  Lattice lattice;
  std::vector<const Reweighting*> stretches;
};

struct Crossing {
  Figure beta;
  Figure binder;
};

/// Where the larger lattice's cumulant passes from clearly below the smaller one's to clearly above it.
std::optional<Crossing> find_crossing(const BinderCurve& smaller, const BinderCurve& larger);

struct CriticalPoint {
  Crossing limit;
  double extrapolation_error = 0;  ///< the part of the error of beta that is not statistical
  double exponent = 0;
  double chi_squared = 0;
};

/// Extrapolates the crossings of three or more sizes of one shape, in ascending order, from the last crossing. It fits
/// U(L) = U* + b L^-omega at the critical beta.
std::optional<CriticalPoint> extrapolate(const std::vector<BinderCurve>& curves, const Crossing& last);

}  // namespace ergodic::ising
