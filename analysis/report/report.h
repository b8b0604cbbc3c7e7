#pragma once

#include <string>

#include "analysis/summary.h"
#include "analysis/table/summary.h"

// One page without scripts or links to other files, of under 5 MB whatever the size of the run.
namespace ergodic::report {

std::string to_html(const Summary& summary);
std::string to_html(const table::Summary& summary);

/// Its traces, ranks, autocorrelation and running mean.
std::string plot_variable(const PointSummary& point, const Estimate& estimate);

/// The estimates against the parameter that the points vary; empty if there is none.
std::string plot_scan(const Summary& summary);

}  // namespace ergodic::report
