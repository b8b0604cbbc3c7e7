#include "analysis/csv_summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "lib/core/names.h"
#include "lib/io/csv.h"

namespace ergodic {
namespace {

std::string cell(double value) { return std::isfinite(value) ? fmt::format("{}", value) : ""; }

template <class... Numbers>
std::string cells(Numbers... values) {
  return fmt::format("{}", fmt::join(std::array{cell(double(values))...}, ","));
}

}  // namespace

std::string to_csv(const Summary& summary) {
  Names parameters;
  for (const PointSummary& point : summary.points) {
    for (const auto& [name, value] : point.parameters.items()) parameters.add(name);
  }
  std::string text =
      fmt::format("{}mean,mcse_mean,reliable,exact,sd,q5,q50,q95,ess_mean,ess_bulk,ess_tail,rhat", kFirstCsvColumn);
  for (const std::string& name : parameters.all()) text += ',' + csv_text(name);
  text += '\n';
  for (const PointSummary& point : summary.points) {
    std::string last_cells;
    for (const std::string& name : parameters.all()) {
      const Json value = point.parameters.value(name, Json(""));
      last_cells += ',' + csv_text(value.is_string() ? value.get<std::string>() : dumped(value));
    }
    const auto add_row = [&](const Estimate& e) {
      const Diagnostics f = e.diagnostics.value_or(Diagnostics());
      text += fmt::format(
          "{},{},{},{}{}\n", csv_text(e.name), cells(e.value, e.has_error ? e.error : kUndefined), e.reliable,
          cells(e.exact.value_or(kUndefined), f.sd, f.q5, f.q50, f.q95, f.ess_mean, f.ess_bulk, f.ess_tail, f.rhat),
          last_cells);
    };
    std::ranges::for_each(point.estimates, add_row);
    for (const auto& [event, p] : point.p_values) add_row({"P(" + event + ')', p.value, p.error, p.reliable});
  }
  return text;
}

std::string to_csv(const table::Summary& summary) {
  std::string text = fmt::format(
      "{}p_value,mcse,reliable,p_kind,method,statistic,observed,df,samples,low,high,asymptotic_p,p_holm,p_benjamini_"
      "hochberg\n",
      kFirstCsvColumn);
  for (const table::TestSummary& test : summary.tests) {
    const PValue& p = test.p;
    text += fmt::format("{},{},{},{},{},{},{}\n", csv_text(test.table.name), cells(p.value, p.error), p.reliable,
                        test.kind, test.method, csv_text(test.statistic),
                        cells(test.observed, test.degrees_of_freedom, p.draws, p.interval[0], p.interval[1],
                              test.asymptotic_p, test.holm, test.benjamini_hochberg));
  }
  return text;
}

}  // namespace ergodic
