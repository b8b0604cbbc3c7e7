#pragma once

#include <array>

#include "lib/ising/system.h"

namespace ergodic::ising {

/// How one chain begins.
struct Start {
  bool is_random = false;
  std::array<bool, 2> is_up{};  ///< otherwise: the spin of each colour
};

Start start_of(const System& system, i64 chain);

/// Sweeps per draw: a fraction of the autocorrelation time, unless that would make a draw slow.
i64 default_thin(const System& system, Update update);

}  // namespace ergodic::ising
