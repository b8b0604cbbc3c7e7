#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ergodic::report {

/// Text that stays text inside an element or a quoted attribute.
std::string escaped(std::string_view text);

/// The colour of the `index`th chain or size.
const char* colour(size_t index);

inline constexpr const char* kInk = "#222";

using Numbers = std::vector<double>;

/// A small chart as inline SVG. Its axes fit what is added, and points that are not finite are left out.
class Plot {
 public:
  Plot(std::string title, std::string x_label) : title_(std::move(title)), x_label_(std::move(x_label)) {}

  void line(Numbers x, Numbers y, const char* colour, bool is_dashed = false) {
    add({is_dashed ? kDashes : kLine, colour, std::move(x), std::move(y)});
  }
  void band(Numbers x, Numbers low, Numbers high, const char* colour) {
    add({kBand, colour, std::move(x), std::move(low), std::move(high)});
  }
  void error_bars(Numbers x, const Numbers& y, const Numbers& errors, const char* colour);

  /// Bars between `edges`, of which there is one more than heights.
  void histogram(const Numbers& edges, const Numbers& heights, const char* colour, bool is_filled);

  void mark_x(double x, const char* colour) { add({kMark, colour, {x}, {}}); }
  void legend(std::string label, const char* colour) { legend_.emplace_back(std::move(label), colour); }

  /// A <figure>.
  std::string html() const;

 private:
  enum Kind { kLine, kDashes, kBand, kBars, kMark };

  struct Layer {
    Kind kind = kLine;
    const char* colour = kInk;
    Numbers x;
    Numbers y;
    Numbers high{};
  };

  class Scale;

  void add(Layer layer) { layers_.push_back(std::move(layer)); }
  static std::string draw(const Layer& layer, const Scale& across, const Scale& up);

  std::string title_;
  std::string x_label_;
  std::vector<Layer> layers_;
  std::vector<std::pair<std::string, const char*>> legend_;
};

}  // namespace ergodic::report
