#include "analysis/report/ising_plots.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/ising/exact.h"
#include "lib/ising/ising_point.h"

namespace ergodic::report {
namespace {

Numbers numbers_of(const Json& array) {
  Numbers numbers;
  for (const Json& value : array) numbers.push_back(value.is_number() ? value.get<double>() : kUndefined);
  return numbers;
}

}  // namespace

void add_reweighted(Plot& plot, const Summary& summary, const Json& others, const std::string& name,
                    const char* colour) {
  for (const Json& stretch : summary.findings.value("reweighted", Json::array())) {
    const auto matches = [&](const auto& item) { return stretch.value(item.key(), Json()) == item.value(); };
    const auto items = others.items();
    if (!stretch.contains(name) || !std::all_of(items.begin(), items.end(), matches)) continue;
    const Numbers values = numbers_of(stretch[name]["value"]);
    Numbers low = numbers_of(stretch[name]["mcse"]);
    Numbers high = low;
    for (size_t i = 0; i < values.size(); ++i)
      std::tie(low[i], high[i]) = std::pair(values[i] - low[i], values[i] + high[i]);
    plot.band(stretch["beta"], low, high, colour);
    plot.line(stretch["beta"], values, colour);
  }
}

void add_exact(Plot& plot, const Json& parameters, const std::string& name, const Numbers& betas) {
  ising::System system = ising::system_of(parameters);
  const auto [least, most] = std::ranges::minmax(betas);
  Numbers x;
  Numbers y;
  for (int i = 0; i <= 80; ++i) {
    x.push_back(system.beta = std::lerp(least, most, i / 80.0));
    const auto exact = exact_on_torus(system).value_or(ising::ExactValues{kUndefined, kUndefined, kUndefined});
    y.push_back(std::map<std::string, double>{
        {"energy", exact.energy}, {"specific_heat", exact.specific_heat}, {"log_partition", exact.log_partition}}
                    .at(name));
  }
  plot.line(x, y, kInk, true);
}

void add_crossings(Plot& plot, const Summary& summary) {
  const auto crossings = summary.findings.value("crossings", Json::array());
  for (const Json& crossing : crossings)
    plot.error_bars({crossing["beta"]["value"]}, {crossing["binder"]["value"]}, {crossing["binder"]["mcse"]}, kInk);
  if (!crossings.empty()) plot.legend("crossings", kInk);
  if (summary.findings.contains("critical")) plot.mark_x(summary.findings["critical"]["beta"]["value"], kInk);
}

}  // namespace ergodic::report
