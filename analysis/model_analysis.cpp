#include "analysis/model_analysis.h"

#include "analysis/drift.h"
#include "analysis/ising/analysis.h"
#include "analysis/table/summary.h"
#include "lib/core/text.h"

namespace ergodic {
namespace {

void add_exact_values(PointSummary& point) {
  for (Estimate& estimate : point.estimates) estimate.exact = point.choices.at("exact").at(estimate.name).get<double>();
  point.choices.erase("exact");
}

/// Tables have a summary of their own, so only their stopping rule is here.
ModelAnalysis of_tables() {
  return {.target_names = [](const RunInfo& /*run*/) { return std::vector<std::string>{"p_value"}; },
          .meets_target = [](const Source& source, const std::string& /*name*/,
                             double error) { return table::p_value_of({{source}}).meets(error); }};
}

}  // namespace

ModelAnalysis ModelAnalysis::of(const std::string& model) {
  if (model == "ising") return ising::model_analysis();
  if (model == "table") return of_tables();
  if (model == "markov") return {.add_to_point = add_exact_values, .has_bounded_variables = true};
  if (model == "simulate") return {.add_to_summary = add_drift};
  return {};
}

bool is_built_in(const std::string& model) {
  return is_one_of(model, {"ising", "table", "markov", "sample", "simulate", kForeignModel});
}

}  // namespace ergodic
