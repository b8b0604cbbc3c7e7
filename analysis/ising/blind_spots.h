#pragma once

#include "analysis/summary.h"
#include "lib/ising/system.h"

namespace ergodic::ising {

/// Reads `abs_magnetization`, which only an ordered ferromagnet needs.
using ReadOrder = std::function<std::vector<Draws>()>;

/// No diagnostic can see states that a run never reached. The model knows two kinds, and how likely they are: the
/// reversal of all spins in a field, and domain walls across the lattice. This voids the estimates that they would
/// shift by more than half an error.
void check_blind_spots(const System& system, const ReadOrder& read_order, PointSummary& point);

}  // namespace ergodic::ising
