#include "lib/ising/defaults.h"

#include <algorithm>
#include <cmath>

#include "lib/core/math.h"
#include "lib/ising/walls.h"

namespace ergodic::ising {
// From the correlation length and a dynamic exponent of 2.
double local_autocorrelation_time(const System& system) {
  const int dimension = system.lattice.dimension();
  const double coupling = std::abs(system.beta);
  const double distance = std::abs(coupling - critical_beta(dimension));
  double time = reproducible::exp(4 * coupling) / 2;
  if (dimension == 2) time = 1 / (16 * distance * distance);
  if (dimension == 3) time = 0.1 / (distance * std::sqrt(std::sqrt(distance)));
  if (dimension > 1 && coupling > critical_beta(dimension)) time /= 2;
  auto length = double(system.lattice.longest_side());
  if (const double field = system.beta * std::abs(system.field); field > 0) {
    length = std::min(length, 2 * reproducible::pow(field, std::array{-1.0, -8.0 / 15, -0.403}.at(dimension - 1)));
  }
  return std::min(time, length * length / 4);
}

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
