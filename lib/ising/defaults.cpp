#include "lib/ising/defaults.h"

#include <algorithm>
#include <cmath>

#include "lib/ising/scales.h"

namespace ergodic::ising {
// Where domain walls are rare, a random start would freeze into stripes. Elsewhere every other chain starts at
// random, so that the chains close in on the answer from both sides.
Start start_of(const System& system, i64 chain) {
  if (chain % 2 == 1 && wall_density(system) * double(system.lattice.longest_side()) > 1) return {.is_random = true};
  if (system.beta < 0) return {.is_up = {chain / 2 % 2 == 0, chain / 2 % 2 == 1}};
  return {.is_up = {system.field >= 0, system.field >= 0}};
}

i64 default_thin(const System& system, const Dynamics& dynamics) {
  const auto sites = double(system.lattice.sites());
  if (dynamics.cluster != Cluster::kNone) return std::lround(std::clamp(128 / sites, 1.0, 2.0));
  const bool is_packed = dynamics.local != Update::kSingleSite;
  // A draw costs as much to store and analyse as a few thousand packed updates.
  const double least = is_packed ? std::min(8.0, 4096 / sites) : 1;
  const double most = is_packed ? std::clamp(0x1p18 / sites, 2.0, 64.0) : std::max(1.0, 0x1p11 / sites);
  return std::lround(std::clamp(std::max(least, local_autocorrelation_time(system) / 4), 1.0, most));
}

}  // namespace ergodic::ising
