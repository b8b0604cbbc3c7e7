#pragma once

#include <string>

#include "analysis/summary.h"

// When an error bar is void, and how much longer to run.
namespace ergodic {

/// Fewer leave the variance itself too uncertain for an interval to cover.
inline constexpr double kLeastEvents = 30;

/// Marks an estimate as unreliable, with a warning that a run `factor` times as long should lift.
void void_estimate(Estimate& estimate, PointSummary& point, const std::string& code, const std::string& reason,
                   double factor);

struct Premises {
  bool is_bounded = false;
  bool has_superchains = false;  ///< groups of chains that share a start
};

void judge_variable(Estimate& estimate, PointSummary& point, Premises premises);

/// Voids an estimate if the one that it rests on is void.
void inherit_doubt(Estimate& estimate, const Estimate& basis, PointSummary& point);

inline bool meets_target(const Estimate& estimate, double error) {
  return estimate.reliable && estimate.error <= error;
}

}  // namespace ergodic
