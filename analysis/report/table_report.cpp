#include <fmt/format.h>

#include <boost/math/distributions/chi_squared.hpp>

#include "analysis/report/page.h"
#include "analysis/report/plot.h"
#include "analysis/report/report.h"
#include "analysis/table/output.h"
#include "analysis/text_summary.h"
#include "lib/table/table_chains.h"

namespace ergodic::report {
namespace {

using ergodic::table::TestSummary;

std::string null_distribution(const TestSummary& test) {
  constexpr size_t kBins = 40;
  // An exact test stores no tables, so some are drawn for the picture.
  Numbers values = test.method == "exact" ? draw_statistics(test.table, test.statistic, 8192) : Numbers();
  for (const Source& source : test.pool.sources)
    std::ranges::copy(source.run->read(source.point, 0).values, std::back_inserter(values));
  if (values.empty() || test.degrees_of_freedom == 0) return "";
  const auto [least, most] = std::ranges::minmax(values);
  const double width = std::max(most - least, 1e-9) / kBins;
  Numbers edges;
  Numbers heights(kBins);
  for (size_t bin = 0; bin <= kBins; ++bin) edges.push_back(least + double(bin) * width);
  for (const double value : values)
    heights[std::min(size_t((value - least) / width), kBins - 1)] += 1 / (width * double(values.size()));
  const bool is_in_view = test.observed < most + 4 * (most - least);
  Plot plot(fmt::format("Null distribution, from {} tables", values.size()), test.statistic);
  plot.histogram(edges, heights, colour(0), true);
  if (is_in_view) plot.mark_x(test.observed, colour(5));
  plot.legend(fmt::format("observed {:.5g}{}", test.observed, is_in_view ? "" : ", far to the right"), colour(5));
  if (test.statistic != "fisher") {
    const boost::math::chi_squared law(double(test.degrees_of_freedom));
    Numbers x;
    Numbers y;
    for (size_t bin = 0; bin < kBins; ++bin) {
      x.push_back(edges[bin] + width / 2);
      y.push_back(pdf(law, x.back()));
    }
    plot.line(x, y, kInk, true);
    plot.legend("chi-squared", kInk);
  }
  return "<div style=\"max-width:520px\">" + plot.html() + "</div>";
}

}  // namespace

std::string to_html(const ergodic::table::Summary& summary) {
  std::vector<std::string> reasons;
  for (const TestSummary& test : summary.tests) {
    for (const Warning& warning : test.warnings) reasons.push_back(test.table.name + ": " + warning.message);
  }
  const auto unreliable =
      std::ranges::count_if(summary.tests, [](const TestSummary& test) { return !test.p.reliable; });
  const TestSummary& first = summary.tests.front();
  const std::string text = summary.tests.size() == 1
                               ? fmt::format("p: {} ({})", to_text(first.p), describe_method(first))
                               : fmt::format("{} tests, of which {} are unreliable.", summary.tests.size(), unreliable);
  std::string body =
      verdict(unreliable == 0, text, reasons) + element("h2", "Tests") + html_table(test_rows(summary.tests));
  Bounded details(2'500'000, "tables");
  for (const TestSummary& test : summary.tests) {
    details.add([&] {
      return element("h2", test.table.name) + null_distribution(test) +
             element("h3", "The cells that contribute most") + html_table(cell_rows(test));
    });
  }
  return page(heading_text("table", summary.seeds, summary.finished), body + details.html());
}

}  // namespace ergodic::report
