#pragma once

#include "analysis/pool.h"
#include "analysis/summary.h"

namespace ergodic::ising {

/// Adds the findings `reweighted`, `crossings` and `critical`, as far as the points allow.
void add_scans(const Questions& questions, Summary& summary);

}  // namespace ergodic::ising
