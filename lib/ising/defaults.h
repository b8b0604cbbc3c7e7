#pragma once

#include <array>

#include "lib/ising/dynamics.h"

namespace ergodic::ising {

/// How one chain begins.
struct Start {
  bool is_random = false;
  std::array<bool, 2> is_up{};  ///< otherwise: the spin of each colour
};

Start start_of(const System& system, i64 chain);

/// Steps per draw: a fraction of the autocorrelation time, unless that would make a draw slow.
i64 default_thin(const System& system, const Dynamics& dynamics);

}  // namespace ergodic::ising
