#include "analysis/json_summary.h"

namespace ergodic {
namespace {

Json to_json(const Estimate& estimate) {
  Json json = {{"value", estimate.value}, {"mcse", estimate.error}};
  if (const auto& figures = estimate.diagnostics) {
    json = {{"mean", figures->mean},
            {"sd", figures->sd},
            {"mcse_mean", figures->mcse_mean},
            {"ess_mean", figures->ess_mean},
            {"ess_bulk", figures->ess_bulk},
            {"ess_tail", figures->ess_tail},
            {"rhat", figures->rhat},
            {"rhat_basic", figures->rhat_basic},
            {"q5", figures->q5},
            {"q50", figures->q50},
            {"q95", figures->q95},
            {"pareto_k", figures->pareto_k}};
    if (figures->superchains > 0)
      json.update({{"rhat_nested", figures->rhat_nested},
                   {"superchains", figures->superchains},
                   {"mcse_between", figures->mcse_between}});
  }
  json["reliable"] = estimate.reliable;
  if (estimate.exact) json["exact"] = *estimate.exact;
  return json;
}

Json to_json(const PointSummary& point) {
  Json json = {{"parameters", point.parameters},
               {"chains", point.chains},
               {"draws", point.draws},
               {"total_draws", point.total_draws},
               {"warmup", point.warmup}};
  json.update(point.choices);
  json.update(point.figures);
  json["variables"] = json["derived"] = Json::object();
  json["warnings"] = Json::array();
  for (const Estimate& estimate : point.estimates) {
    append(json[estimate.diagnostics ? "variables" : "derived"], estimate.name, to_json(estimate),
           point.estimates.size());
  }
  for (const auto& [event, p] : point.p_values) {
    json["p_values"].push_back({{"event", event},
                                {"p_value", p.value},
                                {"mcse", p.error},
                                {"interval", p.interval},
                                {"extreme", i64(p.extreme)},
                                {"effective_samples", p.effective},
                                {"is_bound", p.is_bound},
                                {"reliable", p.reliable}});
  }
  for (const auto& [name, means, errors] : point.averages) {
    json["averages"][name] =
        means.size() == 1 ? Json{{"mean", means[0]}, {"mcse", errors[0]}} : Json{{"mean", means}, {"mcse", errors}};
  }
  for (const Warning& warning : point.warnings) json["warnings"].push_back(to_json(warning));
  return json;
}

}  // namespace

Json heading_json(const std::string& model, const std::vector<u64>& seeds, bool finished) {
  Json json = {{"model", model}, {"seed", seeds.size() == 1 ? Json(seeds.front()) : Json()}};
  if (seeds.size() > 1) json["seeds"] = seeds;
  json["finished"] = finished;
  return json;
}

Json to_json(const Summary& summary) {
  Json json = heading_json(summary.model, summary.seeds, summary.finished);
  json["points"] = Json::array();
  for (const PointSummary& point : summary.points) json["points"].push_back(to_json(point));
  json.update(summary.findings);
  return json;
}

}  // namespace ergodic
