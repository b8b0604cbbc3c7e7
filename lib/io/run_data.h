#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "lib/core/integers.h"
#include "lib/core/json.h"

namespace ergodic {

/// The model of draws that another program made.
inline constexpr const char* kForeignModel = "draws";

/// What a run is, fixed before its first step.
struct RunInfo {
  std::string model;
  u64 seed = 0;
  i64 chains = 0;
  std::vector<std::string> variables;
  Json settings = Json::object();   ///< by option name; they determine the draws
  Json limits = Json::object();     ///< by option name; they say when to stop
  Json parameters = Json::array();  ///< one object per point
  Json choices = Json::array();     ///< one object per point: what `auto` and the defaults came to

  size_t points() const { return parameters.size(); }
};

/// How far one point has come. All its chains are at the same step.
struct Progress {
  static constexpr i64 kUndecided = -1;

  i64 step = 0;
  i64 warmup = kUndecided;
  i64 draws = 0;
  i64 target_draws = 0;
  i64 finished = 0;

  bool operator==(const Progress&) const = default;
};

inline const Progress& furthest_behind(const std::vector<Progress>& points) {
  return *std::ranges::min_element(points, {},
                                   [](const Progress& p) { return std::tuple(p.finished, p.draws, p.step); });
}

/// The memory that it takes to analyse a variable, for each of its draws.
inline constexpr double kAnalysisBytesPerDraw = 64;

/// One variable at one point, chain after chain.
struct Draws {
  i64 chains = 0;
  i64 length = 0;
  std::vector<double> values = std::vector<double>(size_t(chains * length));

  std::span<double> chain(i64 index) { return std::span(values).subspan(index * length, length); }
  std::span<const double> chain(i64 index) const { return std::span(values).subspan(index * length, length); }
};

/// A few draws of every variable of some chains, on their way from a model to a store.
struct DrawBlock {
  double* values = nullptr;
  i64 chains = 0;
  i64 variables = 0;
  i64 length = 0;

  std::span<double> series(i64 chain, i64 variable) const {
    return {values + (chain * variables + variable) * length, size_t(length)};
  }
  std::span<double> all() const { return {values, size_t(chains * variables * length)}; }
  DrawBlock of_chains(Range some) const {
    return {values + some.first * variables * length, some.size(), variables, length};
  }
};

/// Draws to analyse.
class RunData {
 public:
  virtual ~RunData() = default;

  /// As many draws as `progress` counts.
  virtual Draws read(size_t point, size_t variable) const = 0;

  RunInfo info;
  std::vector<Progress> progress;
};

/// Where a run puts its draws.
class RunStore : public RunData {
 public:
  /// Adds the draws of all chains to a point, and counts them in `progress`.
  virtual void append(size_t point, const DrawBlock& block) = 0;
};

}  // namespace ergodic
