#include "analysis/text_summary.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace ergodic {
namespace {

/// To the second digit of the error.
std::string rounded(double value, double error) {
  if (!std::isfinite(value)) return "?";
  if (!(error > 0) || !std::isfinite(error)) return fmt::format("{:.8g}", value + 0.0);
  const int place = int(std::floor(std::log10(error * 1.005))) - 1;
  if (place >= -10 && place <= 0) return fmt::format("{:.{}f}", value, -place);
  const int leading = int(std::floor(std::log10(std::max(std::abs(value), error))));
  return fmt::format("{:.{}e}", value, std::clamp(leading - place, 1, 16));
}

using Row = std::array<std::string, 6>;

Row row_of(const Estimate& estimate) {
  Row row = {estimate.name, rounded(estimate.value, estimate.error) + " +- ", rounded(estimate.error, estimate.error)};
  if (estimate.error == 0) row = {estimate.name, rounded(estimate.value, 0) + "    ", "(exact)"};
  if (estimate.exact) row[3] = rounded(*estimate.exact, estimate.error);
  if (const auto& figures = estimate.diagnostics; figures && !std::isnan(figures->ess_mean)) {
    row[4] = fmt::format("{:.0f}", figures->ess_mean);
    row[5] = fmt::format("{:.3f}", figures->rhat);
  }
  return row;
}

std::string table_of(const PointSummary& point) {
  const bool has_exact = std::ranges::any_of(point.estimates, [](const Estimate& e) { return e.exact.has_value(); });
  std::vector<Row> rows = {{"", "estimate    ", "error", has_exact ? "exact" : "", "ESS", "R-hat"}};
  for (const Estimate& estimate : point.estimates) rows.push_back(row_of(estimate));
  std::array<size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (size_t r = 0; r < rows.size(); ++r) {
    const Row& row = rows[r];
    text += fmt::format("  {:<{}}  {:>{}}{:<{}}", row[0], widths[0], row[1], widths[1], row[2], widths[2]);
    for (size_t i = 3; i < row.size(); ++i) text += widths[i] > 0 ? fmt::format("  {:>{}}", row[i], widths[i]) : "";
    if (r > 0 && !point.estimates[r - 1].reliable) text += "  UNRELIABLE";
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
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

std::string heading_of(const PointSummary& point) {
  std::string text = point.parameters.empty() ? "" : describe_parameters(point.parameters) + '\n';
  const bool is_ragged = point.chains * point.draws != point.total_draws;
  text += fmt::format("{} chain{} of {}{} draws", point.chains, point.chains == 1 ? "" : "s",
                      is_ragged ? "at least " : "", point.draws);
  if (point.warmup) text += fmt::format(" after {} warm-up steps", *point.warmup);
  Json choices = point.choices;
  choices.erase("packing");
  return text + (choices.empty() ? "" : ", " + describe_parameters(choices)) + '\n';
}

}  // namespace

std::string describe_parameters(const Json& parameters) {
  std::vector<std::string> items;
  for (const auto& [name, value] : parameters.items()) {
    const std::string text = value.is_number_float() ? fmt::format("{}", value.get<double>()) : value.dump();
    items.push_back(name + ' ' + (value.is_string() ? value.get<std::string>() : text));
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

std::string to_text(const Summary& summary) {
  std::string text = summary.model;
  if (summary.seeds.size() == 1) text += fmt::format(", seed {}", summary.seeds.front());
  if (summary.seeds.size() > 1) text += fmt::format(", {} runs pooled", summary.seeds.size());
  text += summary.finished ? "\n" : " (unfinished)\n";
  for (const PointSummary& point : summary.points) {
    text += '\n' + heading_of(point) + '\n' + table_of(point) + warnings_of(point);
  }
  return text;
}

}  // namespace ergodic
