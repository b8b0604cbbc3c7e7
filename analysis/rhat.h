#pragma once

#include "lib/io/run_data.h"

namespace ergodic {

/// Each chain's halves as two chains. An odd chain loses its middle draw.
Draws split_chains(const Draws& draws);

/// The potential scale reduction of chains that are already split (Vehtari et al. 2021, section 3.1).
double scale_reduction(const Draws& draws);

}  // namespace ergodic
