#pragma once

#include <array>

#include "analysis/summary.h"

namespace ergodic::ising {

inline constexpr std::array kDerivedNames = {"specific_heat", "susceptibility", "binder"};

/// Adds the derived quantities, the exact values where they are known, and the doubts that only the model can
/// raise.
void add_quantities(PointSummary& point);

}  // namespace ergodic::ising
