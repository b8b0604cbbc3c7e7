#include "analysis/drift.h"

#include <fmt/format.h>

#include "analysis/text_summary.h"

namespace ergodic {

void add_drift(const Questions& /*questions*/, Summary& summary) {
  for (const PointSummary& point : summary.points) {
    if (!point.choices.contains("drift")) continue;
    const Json& drift = summary.findings["drift"] = point.choices["drift"];
    const auto figure = [&](const std::string& name) { return with_error(drift.at(name), drift.at(name + "_mcse")); };
    std::string& text = summary.findings_text;
    text += fmt::format("\nDrift of V = {} ({})\n\n", drift.at("function").get<std::string>(),
                        drift.at("kind").get<std::string>());
    if (drift.at("found") == false) {
      text += fmt::format("  none found: {}\n", drift.at("reason").get<std::string>());
      continue;
    }
    text += fmt::format("  E[V(next) | x] <= a V(x) + b, with a = {} and b = {}\n", figure("a"), figure("b"));
    if (drift.at("slope_for_b") == drift.at("a")) continue;
    text += fmt::format("  No intercept holds at that limit itself; b is for a = {:.4g}.\n",
                        drift.at("slope_for_b").get<double>());
  }
}

}  // namespace ergodic
