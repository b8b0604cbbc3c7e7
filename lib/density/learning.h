#pragma once

#include "lib/density/kernel.h"

namespace ergodic {

/// Centres a new walker on its start, with a unit shape.
void begin_learning(Walker& walker);

/// Counts a step of warm-up. At the end of each window, which is twice as long as the one before, it takes the window's
/// mean and covariance for the centre and the shape.
void learn(Walker& walker, bool learns_shape);

}  // namespace ergodic
