#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/averages.h"
#include "analysis/diagnostics.h"
#include "analysis/p_value.h"
#include "analysis/pool.h"
#include "analysis/questions.h"
#include "analysis/warning.h"

namespace ergodic {

/// The mean of a variable, or a derived quantity.
struct Estimate {
  std::string name;
  double value = kUndefined;
  double error = kUndefined;
  bool reliable = true;
  std::optional<Diagnostics> diagnostics{};  ///< of a variable
  std::optional<double> exact{};
  bool has_error = true;  ///< false if `error` estimates something that does not exist
};

struct PointSummary {
  /// Null if there is none of that name.
  const Estimate* find(std::string_view name) const;

  Pool pool;
  Json parameters;
  Json choices;
  i64 chains = 0;
  i64 draws = 0;  ///< of the shortest chain
  i64 total_draws = 0;
  std::optional<i64> warmup;
  std::vector<Estimate> estimates;  ///< the variables first, in their order
  std::vector<Average> averages;
  std::vector<std::pair<std::string, PValue>> p_values;
  std::vector<Warning> warnings;
  Json figures = Json::object();  ///< the model's own
};

struct Summary {
  std::string model;
  std::vector<u64> seeds;
  bool finished = true;
  Json settings;  ///< of the first run
  std::vector<PointSummary> points;
  Json findings = Json::object();  ///< the model's own, from several points
  std::string findings_text;
};

class Group;

/// Who shares the variables. With `ranks`, all of them call `summarize`, and only the first gets the points.
struct Workers {
  int threads = 1;
  const Group* ranks = nullptr;
};

/// Pools the points of equal parameters over runs of one model.
Summary summarize(std::span<const RunData* const> runs, const Questions& questions = {}, Workers workers = {});

PointSummary summarize_point(const Source& source);

}  // namespace ergodic
