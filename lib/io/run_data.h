#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include <memory>
#include "lib/core/integers.h"
#include "lib/core/json.h"
#include "lib/core/large_vector.h"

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

  Json tallies = Json::object();  ///< the sizes, by name, of the sums that each chain keeps beside its draws
  i64 most_kept = kKeepAll;       ///< later draws of a chain are only tallied

  static constexpr i64 kKeepAll = std::numeric_limits<i64>::max();

  size_t points() const { return parameters.size(); }

  i64 tallies_per_chain() const {
    i64 count = 0;
    for (const Json& size : tallies) count += size.get<i64>();
    return count;
  }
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
inline constexpr double kAnalysisBytesPerDraw = 48;

/// One variable at one point, chain after chain.
struct Draws {
  i64 chains = 0;
  i64 length = 0;
  std::vector<double> values = large_vector<double>(size_t(chains * length));

  std::span<double> chain(i64 index) { return std::span(values).subspan(index * length, length); }
  std::span<const double> chain(i64 index) const { return std::span(values).subspan(index * length, length); }
};

/// A few draws of every variable of some chains, on their way from a model to a store.
struct DrawBlock {
  double* values = nullptr;
  i64 chains = 0;
  i64 variables = 0;
  i64 length = 0;
  double* first_tally = nullptr;
  i64 tallies_per_chain = 0;
  i64 chains_per_point = chains;  ///< in the memory that this is a part of

  /// The same chains of a point that lies so many further on in a ladder.
  DrawBlock rung(i64 index) const { return of_chains({index * chains_per_point, index * chains_per_point + chains}); }

  /// They last from block to block, and through checkpoints.
  std::span<double> tallies(i64 chain) const {
    return {first_tally + chain * tallies_per_chain, size_t(tallies_per_chain)};
  }
  std::span<double> all_tallies() const { return {first_tally, size_t(chains * tallies_per_chain)}; }

  std::span<double> series(i64 chain, i64 variable) const {
    return {values + (chain * variables + variable) * length, size_t(length)};
  }
  std::span<double> all() const { return {values, size_t(chains * variables * length)}; }
  DrawBlock of_chains(Range some) const {
    return {values + some.first * variables * length,
            some.size(),
            variables,
            length,
            tallies(some.first).data(),
            tallies_per_chain,
            chains_per_point};
  }
};

/// Draws to analyse.
class RunData {
 public:
  virtual ~RunData() = default;

  /// As many draws as `kept` counts.
  virtual Draws read(size_t point, size_t variable) const = 0;

  /// As the file numbers them.
  virtual std::string chain_name(i64 chain) const { return std::to_string(chain); }
  virtual std::string draw_name(i64 /*chain*/, i64 draw) const { return std::to_string(draw); }

  i64 kept(size_t point) const { return std::min(progress[point].draws, info.most_kept); }

  std::span<const double> tallies_of(size_t point, i64 chain) const {
    const i64 count = info.tallies_per_chain();
    return std::span(tallies).subspan((point * info.chains + chain) * count, count);
  }

  struct Note {
    std::string code;
    std::string message;
  };

  std::string name;         ///< of its file
  std::vector<Note> notes;  ///< from reading it
  RunInfo info;
  std::vector<Progress> progress;
  std::vector<double> tallies;  ///< by point and chain
};

using Runs = std::vector<std::unique_ptr<RunData>>;

/// Where a run puts its draws.
class RunStore : public RunData {
 public:
  /// Puts draws of all chains after those that `progress` counts.
  virtual void append(size_t point, const DrawBlock& block) = 0;
};

}  // namespace ergodic
