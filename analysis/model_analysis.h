#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/summary.h"

namespace ergodic {

/// What a model adds to the summary that all models get. Any function but the first may be left empty.
struct ModelAnalysis {
  /// Empty for a model that adds nothing.
  static ModelAnalysis of(const std::string& model);

  /// What --target-error may name.
  std::function<std::vector<std::string>(const RunInfo&)> target_names = &RunInfo::variables;

  /// It gets the estimates of all variables.
  std::function<void(PointSummary&)> add_to_point{};

  /// What takes several points.
  std::function<void(const Questions&, Summary&)> add_to_summary{};

  /// The model's own verdict on whether a point has met a target, if it has one.
  std::function<std::optional<bool>(const Source&, const std::string& name, double error)> meets_target{};

  /// Whether a point with these parameters was not asked for, and only serves those that were. It discards no draws.
  std::function<bool(const Json& parameters)> serves_others{};

  bool has_bounded_variables = false;
  bool tallies_are_sums = true;  ///< over the draws, which makes them averages
  bool reweights = false;
};

bool is_built_in(const std::string& model);

}  // namespace ergodic
