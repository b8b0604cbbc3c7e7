#pragma once

#include <string>

#include "lib/core/json.h"
#include "lib/ising/system.h"

namespace ergodic::ising {

enum class Cluster { kNone, kSwendsenWang, kWolff };

/// What a step is: some local sweeps, then perhaps a cluster update.
struct Dynamics {
  /// From a value of --update. `auto` takes what gives the most effective samples per second, going by the system
  /// alone.
  static Dynamics choose(const std::string& update, const System& system);

  static Dynamics from_choices(const Json& choices);
  Json choices() const;

  Update local = Update::kHeatBath;
  i64 sweeps = 1;
  Cluster cluster = Cluster::kNone;
};

/// Very roughly, in nanoseconds, in the flat form.
double flat_step_time(const Lattice& lattice, const Dynamics& dynamics);

}  // namespace ergodic::ising
