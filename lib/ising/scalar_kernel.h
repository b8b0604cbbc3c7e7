#pragma once

#include "lib/ising/geometry.h"
#include "lib/ising/rule.h"
#include "lib/random/word.h"

/// The kernel on one lane: for a GPU thread, and for words that are not adjacent.
namespace ergodic::ising::one_lane {

using namespace ergodic::scalar;

#include "lib/ising/kernel-inl.h"

}  // namespace ergodic::ising::one_lane
