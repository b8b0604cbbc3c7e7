#include "analysis/model_analysis.h"

#include "analysis/drift.h"
#include "analysis/ising/analysis.h"
#include "lib/core/text.h"

namespace ergodic {
namespace {

void add_exact_values(PointSummary& point) {
  for (Estimate& estimate : point.estimates) estimate.exact = point.choices.at("exact").at(estimate.name).get<double>();
  point.choices.erase("exact");
}

}  // namespace

ModelAnalysis ModelAnalysis::of(const std::string& model) {
  if (model == "ising") return ising::model_analysis();
  if (model == "markov") return {.add_to_point = add_exact_values, .has_bounded_variables = true};
  if (model == "simulate") return {.add_to_summary = add_drift};
  return {};
}

bool is_built_in(const std::string& model) {
  return is_one_of(model, {"ising", "table", "markov", "sample", "simulate", kForeignModel});
}

}  // namespace ergodic
