#include "analysis/report/report.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/page.h"
#include "analysis/report/plot.h"
#include "analysis/text_summary.h"

namespace ergodic::report {
namespace {

std::string label_of(const Summary& summary, const PointSummary& point) {
  return summary.points.size() > 1 ? describe_parameters(point.parameters) + ": " : "";
}

std::string verdict_of(const Summary& summary) {
  size_t estimates = 0;
  size_t unreliable = 0;
  std::vector<std::string> reasons;
  if (!summary.finished) reasons.emplace_back("The run is unfinished; these are its committed draws.");
  for (const PointSummary& point : summary.points) {
    estimates += point.estimates.size() + point.p_values.size();
    unreliable += std::ranges::count(point.estimates, false, &Estimate::reliable);
    unreliable += std::ranges::count_if(point.p_values, [](const auto& entry) { return !entry.second.reliable; });
    for (const Warning& warning : point.warnings) {
      if (warning.basis.empty())
        reasons.push_back(label_of(summary, point) + (warning.variable.empty() ? "" : warning.variable + ": ") +
                          warning.message);
    }
  }
  return verdict(unreliable == 0,
                 unreliable == 0 ? fmt::format("The error bars of all {} estimates pass every check.", estimates)
                                 : fmt::format("{} of {} estimates are unreliable.", unreliable, estimates),
                 reasons);
}

std::string estimates_of(const PointSummary& point) {
  TextRows rows = {{"", "estimate", "error", "exact", "sd", "5%", "median", "95%", "ESS", "tail ESS", "R-hat", ""}};
  for (const Estimate& estimate : point.estimates) {
    auto& row = rows.emplace_back(rows[0].size());
    row[0] = estimate.name;
    row[1] = rounded(estimate.value, estimate.error);
    row[2] = rounded(estimate.has_error ? estimate.error : kUndefined, estimate.error);
    if (estimate.exact) row[3] = rounded(*estimate.exact, estimate.error);
    if (const auto& f = estimate.diagnostics) {
      std::ranges::transform(std::array{f->sd, f->q5, f->q50, f->q95}, &row[4],
                             [&](double value) { return rounded(value, f->sd / 10); });
      std::ranges::transform(std::array{f->ess_mean, f->ess_tail}, &row[8],
                             [](double value) { return rounded(value, 10); });
      row[10] = rounded(f->rhat, 0.01);
    }
    if (!estimate.reliable) row.back() = "UNRELIABLE";
  }
  if (std::ranges::none_of(point.estimates, [](const Estimate& e) { return e.exact.has_value(); })) rows[0][3] = "";
  std::string html = element("p", describe_sampling(point)) + html_table(rows);
  for (const auto& [event, p] : point.p_values) html += element("p", fmt::format("P({}): {}", event, to_text(p)));
  return html;
}

/// The unreliable variables first, since there may not be room for all.
std::string chains_of(const Summary& summary) {
  Bounded plots(1'500'000, "variables");
  for (const bool reliable : {false, true}) {
    for (const PointSummary& point : summary.points) {
      for (const Estimate& estimate : point.estimates) {
        if (!estimate.diagnostics || estimate.reliable != reliable) continue;
        plots.add([&] {
          return element("h3", label_of(summary, point) + estimate.name + (reliable ? "" : " (unreliable)")) +
                 plot_variable(point, estimate);
        });
      }
    }
  }
  return plots.html();
}

}  // namespace

std::string to_html(const Summary& summary) {
  std::string body = verdict_of(summary);
  if (const std::string scan = plot_scan(summary); !scan.empty()) body += element("h2", "Scan") + scan;
  if (!summary.findings_text.empty()) body += "<pre>" + escaped(summary.findings_text.substr(0, 50'000)) + "</pre>";
  Bounded tables(1'500'000, "points");
  for (const PointSummary& point : summary.points) {
    tables.add([&] {
      return (point.parameters.empty() ? "" : element("h3", describe_parameters(point.parameters))) +
             estimates_of(point);
    });
  }
  body += element("h2", "Estimates") + tables.html() + element("h2", "Chains") + chains_of(summary);
  return page(heading_text(summary.model, summary.seeds, summary.finished), body);
}

}  // namespace ergodic::report
