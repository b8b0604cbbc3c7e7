#include "analysis/text_summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/text_table.h"

namespace ergodic {
namespace {

std::vector<std::string> row_of(const Estimate& estimate) {
  const auto& figures = estimate.diagnostics;
  const bool is_judged = figures && !std::isnan(figures->ess_mean);
  return {estimate.name,
          rounded(estimate.value, estimate.error),
          estimate.error == 0 ? "   (exact)"
                              : "+- " + rounded(estimate.has_error ? estimate.error : kUndefined, estimate.error),
          estimate.exact ? rounded(*estimate.exact, estimate.error) : "",
          is_judged ? fmt::format("{:.0f}", figures->ess_mean) : "",
          is_judged ? rounded(std::isnan(figures->rhat) ? figures->rhat_nested : figures->rhat, 0.01) : "",
          estimate.reliable ? "" : "UNRELIABLE"};
}

std::string table_of(const PointSummary& point) {
  const bool has_exact = std::ranges::any_of(point.estimates, [](const Estimate& e) { return e.exact.has_value(); });
  TextRows rows = {{"", "estimate", "   error", has_exact ? "exact" : "", "ESS", "R-hat"}};
  for (const Estimate& estimate : point.estimates) rows.push_back(row_of(estimate));
  for (const auto& [name, means, errors] : point.averages) {
    if (means.size() == 1)
      rows.push_back({name, rounded(means[0], errors[0]), errors[0] > 0 ? "+- " + rounded(errors[0], errors[0]) : ""});
    if (means.size() > 1) rows.push_back({name, fmt::format("{} means", means.size()), "   in --json"});
  }
  TextRows events;
  for (const auto& [event, p] : point.p_values) events.push_back({fmt::format("P({})", event), to_text(p)});
  return to_columns(rows, "<><>") + (events.empty() ? "" : '\n' + to_columns(events, "<"));
}

std::string warnings_of(const PointSummary& point) {
  std::string text = point.warnings.empty() ? "" : "\n";
  std::map<std::string, std::vector<std::string>> dependents;
  for (const Warning& warning : point.warnings) {
    if (warning.basis.empty()) {
      text += fmt::format("  ! {}{}\n", warning.variable.empty() ? "" : warning.variable + ": ", warning.message);
    } else {
      dependents[warning.basis].push_back(warning.variable);
    }
  }
  for (const auto& [basis, names] : dependents) {
    text += fmt::format("  ! {}: in doubt along with {}\n", fmt::join(names, ", "), basis);
  }
  return text;
}

}  // namespace

std::string rounded(double value, double error) {
  if (!std::isfinite(value)) return "?";
  if (!(error > 0) || !std::isfinite(error)) return fmt::format("{:.8g}", value + 0.0);
  const int place = int(std::floor(std::log10(error * 1.005))) - 1;
  if (place >= -10 && place <= 0) return fmt::format("{:.{}f}", value, -place);
  const int leading = int(std::floor(std::log10(std::max(std::abs(value), error))));
  return fmt::format("{:.{}e}", value, std::clamp(leading - place, 1, 16));
}

std::string with_error(double value, double error) { return rounded(value, error) + " +- " + rounded(error, error); }

std::string describe_parameters(const Json& parameters) {
  std::vector<std::string> items;
  for (const auto& [name, value] : parameters.items()) {
    const std::string text = value.is_number_float() ? fmt::format("{}", value.get<double>()) : dumped(value);
    constexpr size_t kLongest = 80;
    std::string shown = value.is_string() ? value.get<std::string>() : text;
    if (shown.size() > kLongest) shown.replace(kLongest - 3, shown.size(), 3, '.');
    items.push_back(fmt::format("{} {}", name, shown));
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

std::string to_text(const PValue& p) {
  const char* mark = p.reliable ? "" : "  UNRELIABLE";
  if (p.is_bound) return fmt::format("<= {:.3g}{}", p.value, mark);
  if (p.error == 0) return fmt::format("{:.6g}", p.value);
  return with_error(p.value, p.error) + mark;
}

std::string describe_sampling(const PointSummary& point) {
  const bool is_ragged = point.chains * point.draws != point.total_draws;
  std::string text = fmt::format("{} chain{} of {}{} draws", point.chains, point.chains == 1 ? "" : "s",
                                 is_ragged ? "at least " : "", point.draws);
  if (point.warmup) text += fmt::format(" after {} warm-up steps", *point.warmup);
  Json choices = point.choices;
  choices.erase("packing");
  choices.erase("drift");
  return text + (choices.empty() ? "" : ", " + describe_parameters(choices));
}

std::string heading_text(std::string model, const std::vector<u64>& seeds, bool finished) {
  if (seeds.size() == 1) model += fmt::format(", seed {}", seeds.front());
  if (seeds.size() > 1) model += fmt::format(", {} runs pooled", seeds.size());
  return model + (finished ? "\n" : " (unfinished)\n");
}

std::string to_text(const Summary& summary) {
  std::string text = heading_text(summary.model, summary.seeds, summary.finished);
  for (const PointSummary& point : summary.points) {
    if (!point.parameters.empty()) text += '\n' + describe_parameters(point.parameters);
    text += '\n' + describe_sampling(point) + "\n\n" + table_of(point) + warnings_of(point);
  }
  return text + summary.findings_text;
}

}  // namespace ergodic
