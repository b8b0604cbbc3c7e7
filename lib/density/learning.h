#pragma once

#include "lib/density/kernel.h"

namespace ergodic {

/// Until then a chain only finds the bulk of the density, and its scales.
inline constexpr i64 kFirstWindow = 256;

/// Centres a new walker on its start, with a unit shape.
void begin_learning(Walker& walker);

/// Counts a step of warm-up. At the end of each window it takes the window's
/// mean and covariance for the centre and the shape.
void learn(Walker& walker, bool learns_shape);

}  // namespace ergodic
