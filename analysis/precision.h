#pragma once

#include <memory>

#include "lib/run/plan.h"
#include "lib/run/rules.h"

namespace ergodic {

/// Stops a point when the summary would show a reliable error that meets the target. Checks come after 256
/// draws and then four times per doubling, rarely enough that a lucky small error seldom ends a run.
///
/// Refuses a name that the run does not estimate.
std::unique_ptr<StopRule> make_precision_rule(const Target& target, const RunInfo& run);

}  // namespace ergodic
