#pragma once

#include <array>

#include "analysis/jackknife.h"
#include "analysis/pool.h"
#include "analysis/summary.h"

namespace ergodic::ising {

inline constexpr std::array kDerivedNames = {"specific_heat", "susceptibility", "binder"};

/// Adds the derived quantities, the exact values where they are known, and the doubts that only the model can
/// raise.
void add_quantities(const Jackknife& jackknife, const Pool& pool, PointSummary& point);

}  // namespace ergodic::ising
