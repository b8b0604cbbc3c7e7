#pragma once

#include <optional>

#include "lib/ising/system.h"

namespace ergodic::ising {

struct ExactValues {
  double energy = 0;
  double specific_heat = 0;
  double log_partition = 0;
};

/// Kaufman's (1949) solution of the finite 2D torus without field, for 0.01 <= beta <= 2, unless the torus is huge
/// and critical.
std::optional<ExactValues> exact_on_torus(const System& system);

}  // namespace ergodic::ising
