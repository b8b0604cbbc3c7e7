#include "analysis/report/page.h"

#include <fmt/format.h>

#include "analysis/report/plot.h"

namespace ergodic::report {
namespace {

constexpr size_t kMostReasons = 12;
constexpr size_t kLongestText = 400;

constexpr const char* kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #222; max-width: 1240px; margin: 1.5em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em } h2 { font-size: 1.2em; margin-top: 1.6em; border-bottom: 1px solid #ddd } h3 { font-size: 1em; margin-bottom: .2em }
.verdict { padding: .7em 1em; border-left: 6px solid #009e73; background: #eaf7f2 } .verdict ul { margin: .4em 0 0 }
.verdict.bad { border-color: #d55e00 } .verdict.bad, tr.bad { background: #fdf0e6 }
.wide { overflow-x: auto } pre { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: .15em .7em; text-align: right } th { border-bottom: 1px solid #999 } tr > :first-child { text-align: left }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(280px, 1fr)); gap: .6em 1em; align-items: end }
figure { margin: 0 } figcaption { font-size: .87em } figcaption span { white-space: nowrap }
text { font-size: 36px; fill: #555 } path { stroke-width: 3.5; stroke-linejoin: round } path:not(.band) { fill: none }
.grid { stroke: #e6e6e6; stroke-width: 2 } .band { opacity: .25 } .dashes, .mark { stroke-dasharray: 14 10 } .mark { stroke-width: 5 }
.dots { stroke-width: 18; stroke-linecap: round }
)";

}  // namespace

std::string element(const char* tag, const std::string& text) {
  return fmt::format("<{0}>{1}{2}</{0}>", tag, escaped(text.substr(0, kLongestText)),
                     text.size() > kLongestText ? "..." : "");
}

std::string page(const std::string& title, const std::string& body_html) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{}<style>{}</style></head><body>{}
{}</body></html>
)",
                     element("title", title), kStyle, element("h1", title), body_html);
}

std::string verdict(bool is_good, const std::string& text, const std::vector<std::string>& reasons) {
  std::string items;
  for (size_t i = 0; i < std::min(reasons.size(), kMostReasons); ++i) items += element("li", reasons[i]);
  if (reasons.size() > kMostReasons) items += element("li", fmt::format("and {} more", reasons.size() - kMostReasons));
  return fmt::format("<div class=\"verdict{}\">{}{}</div>\n", is_good ? "" : " bad", element("strong", text),
                     items.empty() ? "" : "<ul>" + items + "</ul>");
}

std::string html_table(const TextRows& rows) {
  Bounded body(1'000'000, "rows");
  for (size_t i = 0; i < rows.size(); ++i) {
    body.add([&] {
      std::string html = rows[i].back() == "UNRELIABLE" ? "<tr class=\"bad\">" : "<tr>";
      for (const std::string& cell : rows[i]) html += element(i == 0 ? "th" : "td", cell);
      return html + "</tr>\n";
    });
  }
  return "<div class=\"wide\"><table>" + body.html() + "</table></div>\n";
}

std::string grid(const std::string& figures_html) { return "<div class=\"figures\">" + figures_html + "</div>\n"; }

std::string Bounded::html() const {
  if (left_out_ == 0) return html_;
  const std::string note =
      fmt::format("{} more {} are left out, to keep the page small; --select and --csv reach them.", left_out_, what_);
  return html_ + element(html_.ends_with("</tr>\n") ? "caption" : "p", note);
}

}  // namespace ergodic::report
