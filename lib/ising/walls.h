#pragma once

#include "lib/ising/system.h"

namespace ergodic::ising {

double critical_beta(int dimension);

/// Roughly how many domain walls cut across the longest side, per site of its length and without a field. It is 1
/// where the lattice does not order.
double wall_density(const System& system);

}  // namespace ergodic::ising
