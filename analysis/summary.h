#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/diagnostics.h"
#include "analysis/warning.h"
#include "lib/io/run_data.h"

namespace ergodic {

/// The mean of a variable, or a derived quantity.
struct Estimate {
  std::string name;
  double value = kUndefined;
  double error = kUndefined;
  bool reliable = true;
  std::optional<Diagnostics> diagnostics{};  ///< of a variable
  std::optional<double> exact{};
};

struct PointSummary {
  /// Null if there is none of that name.
  const Estimate* find(std::string_view name) const;

  Json parameters;
  Json choices;
  i64 chains = 0;
  i64 draws = 0;  ///< of the shortest chain
  i64 total_draws = 0;
  std::optional<i64> warmup;
  std::vector<Estimate> estimates;  ///< the variables first, in their order
  std::vector<Warning> warnings;
};

/// One variable's chains at a point, grouped by length.
using ReadVariable = std::function<std::vector<Draws>(size_t variable)>;

struct Summary {
  std::string model;
  std::vector<u64> seeds;
  bool finished = true;
  std::vector<PointSummary> points;
};

/// Pools the points of equal parameters over runs of one model.
Summary summarize(std::span<const RunData* const> runs);

PointSummary summarize_point(const RunData& run, size_t point);

/// The names of the estimates that a summary of this run will have.
std::vector<std::string> estimate_names(const RunInfo& run);

}  // namespace ergodic
