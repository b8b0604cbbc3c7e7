#pragma once

#include <span>

namespace ergodic {

/// The shape k of a generalised Pareto law that is fitted to the heavier tail (Zhang and Stephens 2009; Vehtari et al.
/// 2024). Moments of order 1 / k and above are infinite. Undefined where the tails are too short or too tied to fit.
double pareto_shape(std::span<const double> ascending, double effective_size);

}  // namespace ergodic
