#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/report/ising_plots.h"
#include "analysis/report/page.h"
#include "analysis/report/plot.h"
#include "analysis/report/report.h"
#include "analysis/text_summary.h"
#include "lib/core/names.h"

namespace ergodic::report {
namespace {

/// The numeric parameter that takes the most values; empty if none takes two.
std::string scanned_parameter(const Summary& summary) {
  std::string best;
  size_t most = 1;
  for (const auto& [name, first] : summary.points.front().parameters.items()) {
    Names values;
    for (const PointSummary& point : summary.points) {
      if (const Json value = point.parameters.value(name, Json()); value.is_number()) values.add(value.dump());
    }
    if (values.size() > most) std::tie(best, most) = std::pair(name, values.size());
  }
  return best;
}

/// The points that share all other parameters.
struct Curve {
  Json others;
  std::string label{};
  std::vector<const PointSummary*> points{};
};

std::vector<Curve> curves_of(const Summary& summary, const std::string& parameter) {
  Names keys;
  std::vector<Curve> curves;
  for (const PointSummary& point : summary.points) {
    Json others = point.parameters;
    if (!others.value(parameter, Json()).is_number()) continue;
    others.erase(parameter);
    const size_t index = keys.add(dumped(others));
    if (index == curves.size()) curves.push_back({others});
    curves[index].points.push_back(&point);
  }
  for (Curve& curve : curves) {
    Json telling = Json::object();
    for (const auto& [name, value] : curve.others.items()) {
      const auto differs = [&name = name, &value = value](const Curve& other) {
        return other.others.value(name, Json()) != value;
      };
      if (std::ranges::any_of(curves, differs)) telling[name] = value;
    }
    curve.label = describe_parameters(telling);
  }
  return curves;
}

std::string plot_estimate(const Summary& summary, const std::vector<Curve>& curves, const std::string& parameter,
                          const std::string& name) {
  Plot plot(name, parameter);
  bool has_exact = false;
  for (size_t i = 0; i < curves.size(); ++i) {
    std::array<Numbers, 3> columns;
    bool is_known = false;
    for (const PointSummary* point : curves[i].points) {
      const Estimate* estimate = point->find(name);
      if (estimate == nullptr) continue;
      columns[0].push_back(point->parameters.at(parameter));
      columns[1].push_back(estimate->value);
      columns[2].push_back(estimate->error);
      is_known = is_known || estimate->exact;
    }
    if (summary.model == "ising" && parameter == "beta") {
      add_reweighted(plot, summary, curves[i].others, name, colour(i));
      if (is_known) add_exact(plot, curves[i].points.front()->parameters, name, columns[0]);
      has_exact = has_exact || is_known;
    }
    plot.error_bars(columns[0], columns[1], columns[2], colour(i));
    if (curves.size() > 1 && i < 8) plot.legend(curves[i].label, colour(i));
  }
  if (has_exact) plot.legend("exact", kInk);
  if (name == "binder" && parameter == "beta") add_crossings(plot, summary);
  return plot.html();
}

}  // namespace

std::string plot_scan(const Summary& summary) {
  const std::string parameter = scanned_parameter(summary);
  if (parameter.empty()) return "";
  const auto curves = curves_of(summary, parameter);
  Bounded figures(1'000'000, "curves");
  for (const Estimate& estimate : summary.points.front().estimates) {
    figures.add([&] { return plot_estimate(summary, curves, parameter, estimate.name); });
  }
  return grid(figures.html());
}

}  // namespace ergodic::report
