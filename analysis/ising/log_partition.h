#pragma once

#include <optional>

#include "analysis/pool.h"
#include "analysis/summary.h"

namespace ergodic::ising {

/// Adds `log_partition` to every point that a path of the summary (lib/ising/path.h) reaches.
void add_log_partition(Summary& summary);

/// A target for `log_partition` is shared out among the points of the path; others let them stop at their usual length.
std::optional<bool> path_meets_target(const Source& source, const std::string& name, double error);

}  // namespace ergodic::ising
