#include "analysis/table/output.h"

#include <fmt/format.h>

#include <map>

#include "analysis/json_summary.h"
#include "analysis/text_summary.h"
#include "analysis/text_table.h"
#include "lib/table/table_model.h"

namespace ergodic::table {
namespace {

Json to_json(const TestSummary& test) {
  const Table& table = test.table;
  Json json = {{"name", table.name},
               {"statistic", test.statistic},
               {"observed", test.observed},
               {"df", test.degrees_of_freedom},
               {"p_value", test.p.value},
               {"mcse", test.p.error},
               {"interval", test.p.interval},
               {"method", test.method},
               {"samples", i64(test.p.draws)},
               {"extreme", i64(test.p.extreme)},
               {"effective_samples", test.p.effective},
               {"p_kind", test.kind},
               {"is_bound", test.p.is_bound},
               {"reliable", test.p.reliable},
               {"asymptotic_p", test.asymptotic_p},
               {"pearson", test.pearson},
               {"g2", test.g2},
               {"cells", Json::array()},
               {"warnings", Json::array()}};
  for (const CellShare& cell : test.cells) {
    json["cells"].push_back({{"row", table.rows[cell.place.row]},
                             {"col", table.columns[cell.place.column]},
                             {"stratum", table.is_stratified() ? Json(table.strata[cell.place.stratum]) : Json()},
                             {"count", cell.count},
                             {"fitted", cell.fitted},
                             {"share", cell.share}});
  }
  for (const Warning& warning : test.warnings) json["warnings"].push_back(to_json(warning));
  return json;
}

std::string statistic_name(const TestSummary& test) {
  return std::map<std::string, std::string>{{"pearson", "Pearson X2"}, {"g2", "G2"}, {"fisher", "-log probability"}}.at(
      test.statistic);
}

std::string warnings_of(const TestSummary& test, const std::string& prefix) {
  std::string text;
  for (const Warning& warning : test.warnings) text += fmt::format("  ! {}{}\n", prefix, warning.message);
  return text;
}

std::string one_test(const TestSummary& test) {
  const Table& table = test.table;
  i64 total = 0;
  for (const i64 count : table.counts) total += std::max<i64>(count, 0);
  const auto zeros = std::ranges::count(table.counts, kStructuralZero);
  TextRows figures = {{statistic_name(test), fmt::format("{:.7g} on {} df", test.observed, test.degrees_of_freedom)},
                      {"p", ergodic::to_text(test.p)},
                      {"", describe_method(test)}};
  if (test.method != "exact") {
    figures.push_back({"95% interval",
                       rounded(test.p.interval[0], test.p.error) + " to " + rounded(test.p.interval[1], test.p.error)});
  }
  figures.push_back({test.statistic == "fisher" ? "asymptotic p of G2" : "asymptotic p",
                     test.asymptotic_p > 0 ? fmt::format("{:.4g}", test.asymptotic_p) : "< 1e-300"});
  std::string text = fmt::format(
      "{}: {} x {}{}, {} observations{}\n\n{}", table.name, table.rows.size(), table.columns.size(),
      table.is_stratified() ? fmt::format(" in {} strata", table.strata.size()) : "", total,
      zeros > 0 ? fmt::format(", {} structural zero{}", zeros, zeros > 1 ? "s" : "") : "", to_columns(figures, "<"));

  if (!test.cells.empty()) text += '\n' + to_columns(cell_rows(test), "<<<>");
  return text + (test.warnings.empty() ? "" : '\n' + warnings_of(test, ""));
}

std::string many_tests(const std::vector<TestSummary>& tests) {
  std::string warnings;
  for (const TestSummary& test : tests) warnings += warnings_of(test, test.table.name + ": ");
  return to_columns(test_rows(tests), "<<>><") + (warnings.empty() ? "" : '\n' + warnings);
}

}  // namespace

std::string describe_method(const TestSummary& test) {
  if (test.method == "exact") return "exact, by enumeration";
  const std::string worth = fmt::format(" from the pivot chain, worth {:.0f} independent ones", test.p.effective);
  return fmt::format("{}: {:.0f} of {:.0f} tables{} were as extreme{}",
                     test.kind == "valid" ? "exactly valid" : "an estimate", test.p.extreme, test.p.draws,
                     test.method == "pivot" ? worth + ',' : "", test.p.is_bound ? ", so p is at its floor" : "");
}

TextRows cell_rows(const TestSummary& test) {
  const Table& table = test.table;
  TextRows cells = {{"row", "column", table.is_stratified() ? "stratum" : "", "count", "fitted",
                     test.statistic == "pearson" ? "share of X2" : "share of G2"}};
  for (const auto& [place, count, fitted, share] : test.cells) {
    cells.push_back({table.rows[place.row], table.columns[place.column],
                     table.is_stratified() ? table.strata[place.stratum] : "", std::to_string(count),
                     fmt::format("{:.2f}", fitted), fmt::format("{:.0f}%", 100 * share)});
  }
  return cells;
}

TextRows test_rows(const std::vector<TestSummary>& tests) {
  TextRows rows = {{"table", "statistic", "observed", "df", "p", "kind", "asymptotic", "Holm", "Benjamini-Hochberg"}};
  for (const TestSummary& test : tests) {
    rows.push_back({test.table.name, test.statistic, fmt::format("{:.6g}", test.observed),
                    std::to_string(test.degrees_of_freedom), ergodic::to_text(test.p), test.kind,
                    fmt::format("{:.4g}", test.asymptotic_p), fmt::format("{:.4g}", test.holm),
                    fmt::format("{:.4g}", test.benjamini_hochberg)});
  }
  return rows;
}

Json to_json(const Summary& summary) {
  Json json = heading_json(kModelName, summary.seeds, summary.finished);
  if (summary.tests.size() == 1) {
    json.update(to_json(summary.tests.front()));
    return json;
  }
  for (const TestSummary& test : summary.tests) {
    Json entry = to_json(test);
    entry["p_holm"] = test.holm;
    entry["p_benjamini_hochberg"] = test.benjamini_hochberg;
    json["tables"].push_back(std::move(entry));
  }
  return json;
}

std::string to_text(const Summary& summary) {
  const bool is_random =
      std::ranges::any_of(summary.tests, [](const TestSummary& test) { return test.method != "exact"; });
  return (is_random ? heading_text(kModelName, summary.seeds, summary.finished) + '\n' : "") +
         (summary.tests.size() == 1 ? one_test(summary.tests.front()) : many_tests(summary.tests));
}

}  // namespace ergodic::table
