#pragma once

#include <vector>

#include "analysis/summary.h"

namespace ergodic {

/// Refuses so many draws of one variable at one point if they are too many.
void check_analysable(double draws);

/// The figures by point and variable, which threads and ranks share. Only the first rank gets them all.
std::vector<Diagnostics> diagnose_all(const std::vector<PointSummary>& points, const std::vector<size_t>& variables,
                                      i64 superchains, Workers workers);

}  // namespace ergodic
