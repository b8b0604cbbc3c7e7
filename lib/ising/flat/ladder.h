#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "lib/ising/dynamics.h"
#include "lib/ising/flat/updater.h"
#include "lib/ising/rule.h"
#include "lib/run/model.h"

namespace ergodic::ising {

/// Systems on one lattice, in the order of their beta, whose chains swap states. Without tempering it has one rung.
struct Ladder {
  struct Rung {
    System system;
    Dynamics dynamics;
    Seed seed;
    Rule rule{system, dynamics.local};
    Bonding bonding{system};
  };

  /// The tallies of a rung. Swaps are with the next rung, and round trips count on the first.
  enum Tallied { kSwapsTried, kSwapsAccepted, kRoundTrips, kClusters, kClusterSites };
  static Json tallies();

  Division division() const;

  std::vector<Rung> rungs;
  Measures measures;
};

/// One chain on every rung. Replicas stay with their rank, and swap rungs.
std::unique_ptr<Chains> make_ladder_chain(const Ladder& ladder, const Grid& grid, i64 chain, Group& sharers);

}  // namespace ergodic::ising
