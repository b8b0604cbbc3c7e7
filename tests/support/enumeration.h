#pragma once

#include <map>
#include <string>
#include <vector>

#include "lib/ising/system.h"

namespace ergodic::testing {

/// The neighbour of a site along an axis, or -1 past a free edge. Axis 0 is the fastest in a site's number.
i64 neighbour(const ising::Lattice& lattice, i64 site, int axis, int direction);

ising::Tally tally_of(const ising::Lattice& lattice, const std::vector<bool>& is_up);

/// Every variable and derived quantity, from a sum over all states.
std::map<std::string, double> enumerate(const ising::System& system);

}  // namespace ergodic::testing
