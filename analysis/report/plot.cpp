#include "analysis/report/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace ergodic::report {
namespace {

// In the units of the picture, of which a pixel has about three.
constexpr int kWidth = 1000;
constexpr int kHeight = 640;
constexpr int kLeft = 170;
constexpr int kRight = 965;
constexpr int kTop = 20;
constexpr int kBottom = 530;

}  // namespace

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const bool is_special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    result += is_special ? fmt::format("&#{};", int(letter)) : std::string(1, letter);
  }
  return result;
}

// Okabe and Ito's, which readers with any colour vision can tell apart.
const char* colour(size_t index) {
  constexpr std::array kColours = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                   "#56b4e9", "#d55e00", "#8c8c00", "#777777"};
  return kColours.at(index % kColours.size());
}

class Plot::Scale {
 public:
  Scale(int first, int last) : first_(first), last_(last) {}

  void include(const Numbers& values) {
    for (const double value : values) {
      if (!std::isfinite(value)) continue;
      least_ = std::min(least_, value);
      most_ = std::max(most_, value);
    }
  }

  void settle() {
    if (least_ > most_) least_ = most_ = 0;
    const double margin = least_ < most_ ? 0.04 * most_ - 0.04 * least_ : std::max(std::abs(most_), 1.0) / 2;
    least_ -= margin;
    most_ += margin;
  }

  long operator()(double value) const {
    return std::lround(first_ + (last_ - first_) * ((value / 2 - least_ / 2) / (most_ / 2 - least_ / 2)));
  }

  /// About four round values, with their labels.
  std::vector<std::pair<long, std::string>> ticks() const {
    const double wanted = most_ / 5 - least_ / 5;
    const double decade = std::pow(10, std::floor(std::log10(wanted)));
    double step = 10 * decade;
    for (const double factor : {5, 2, 1}) step = factor * decade >= wanted ? factor * decade : step;
    const double size = std::max(std::abs(least_), std::abs(most_));
    const int digits = std::clamp(int(std::floor(std::log10(size)) - std::floor(std::log10(step))) + 1, 4, 17);
    std::vector<std::pair<long, std::string>> ticks;
    for (int i = 0; i < 6 && step > 0; ++i) {
      const double value = (std::ceil(least_ / step) + i) * step;
      if (value <= most_) ticks.emplace_back((*this)(value), fmt::format("{:.{}g}", value + 0.0, digits));
    }
    return ticks;
  }

 private:
  int first_;
  int last_;
  double least_ = std::numeric_limits<double>::infinity();
  double most_ = -std::numeric_limits<double>::infinity();
};

void Plot::error_bars(Numbers x, const Numbers& y, const Numbers& errors, const char* colour) {
  Layer layer{kBars, colour, std::move(x), y, y};
  for (size_t i = 0; i < y.size(); ++i) {
    layer.y[i] -= std::isfinite(errors[i]) ? errors[i] : 0;
    layer.high[i] += std::isfinite(errors[i]) ? errors[i] : 0;
  }
  add(std::move(layer));
}

void Plot::histogram(const Numbers& edges, const Numbers& heights, const char* colour, bool is_filled) {
  Numbers x;
  Numbers y;
  for (size_t i = 0; i < heights.size(); ++i) {
    x.insert(x.end(), {edges[i], edges[i + 1]});
    y.insert(y.end(), 2, heights[i]);
  }
  if (is_filled) band(x, Numbers(x.size()), y, colour);
  line(x, y, colour);
}

std::string Plot::draw(const Layer& layer, const Scale& across, const Scale& up) {
  const auto& [kind, colour, x, y, high] = layer;
  if (kind == kMark)
    return fmt::format(R"(<path class="mark" stroke="{}" d="M{} {}V{}"/>)", colour, across(x[0]), kTop, kBottom);
  std::string path;
  std::string way_back;
  std::string dots;
  for (size_t i = 0; i < x.size(); ++i) {
    if (!std::isfinite(x[i]) || !std::isfinite(y[i]) || (!high.empty() && !std::isfinite(high[i]))) continue;
    path += fmt::format("{}{} {}", path.empty() || kind == kBars ? 'M' : ' ', across(x[i]), up(y[i]));
    if (kind == kBand) way_back.insert(0, fmt::format(" {} {}", across(x[i]), up(high[i])));
    if (kind != kBars) continue;
    path += fmt::format("V{}", up(high[i]));
    dots += fmt::format("M{} {}h0", across(x[i]), up(y[i] / 2 + high[i] / 2));
  }
  if (kind == kBand) return fmt::format(R"(<path class="band" fill="{}" d="{}{}"/>)", colour, path, way_back);
  return fmt::format(R"(<path class="{}" stroke="{}" d="{}"/>)", kind == kDashes ? "dashes" : "line", colour, path) +
         (dots.empty() ? "" : fmt::format(R"(<path class="dots" stroke="{}" d="{}"/>)", colour, dots));
}

std::string Plot::html() const {
  Scale across(kLeft, kRight);
  Scale up(kBottom, kTop);
  for (const Layer& layer : layers_) {
    across.include(layer.x);
    up.include(layer.y);
    up.include(layer.high);
  }
  across.settle();
  up.settle();
  std::string html = "<figure><figcaption>" + escaped(title_);
  for (const auto& [label, colour] : legend_)
    html += fmt::format(R"( <span style="color:{}">&#9632;&nbsp;{}</span>)", colour, escaped(label));
  html += fmt::format(R"(</figcaption><svg viewBox="0 0 {} {}" role="img" aria-label="{}">)", kWidth, kHeight,
                      escaped(title_));
  for (const auto& [at, label] : up.ticks()) {
    html += fmt::format(R"(<path class="grid" d="M{} {}H{}"/><text x="{}" y="{}" text-anchor="end"{}>{}</text>)", kLeft,
                        at, kRight, kLeft - 12, at + 11,
                        label.size() > 8 ? R"( textLength="155" lengthAdjust="spacingAndGlyphs")" : "", label);
  }
  for (const auto& [at, label] : across.ticks()) {
    html += fmt::format(R"(<path class="grid" d="M{} {}V{}"/><text x="{}" y="{}" text-anchor="middle">{}</text>)", at,
                        kTop, kBottom, at, kBottom + 45, label);
  }
  html += fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)", (kLeft + kRight) / 2, kHeight - 15,
                      escaped(x_label_));
  for (const Layer& layer : layers_) html += draw(layer, across, up);
  return html + "</svg></figure>\n";
}

}  // namespace ergodic::report
