#pragma once

#include "lib/run/plan.h"
#include "lib/run/rules.h"

namespace ergodic {

/// Stops a point when the summary would show a reliable error that meets the target. Checks come after 256
/// draws and then four times per doubling, rarely enough that a lucky small error seldom ends a run.
class PrecisionRule final : public StopRule {
 public:
  /// Refuses a name that the run does not estimate.
  PrecisionRule(Target target, const RunInfo& run);

  i64 next_check(i64 draws) const override;
  bool is_met(const RunData& run, size_t point) const override;

 private:
  Target target_;
};

}  // namespace ergodic
