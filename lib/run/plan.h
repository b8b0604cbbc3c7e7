#pragma once

#include <optional>
#include <string>

#include "lib/core/integers.h"
#include "lib/core/json.h"
#include "lib/run/options.h"

namespace ergodic {

struct Target {
  std::string name;
  double error = 0;
};

/// The options of every run. An empty value is left to the program.
struct Plan {
  static constexpr i64 kMostSteps = i64{1} << 60;

  void declare(Options& options);

  /// The most draws per chain.
  i64 draw_limit() const;

  Json limits() const;

  /// Takes over what was left open from the run that is being resumed.
  void inherit(u64 stored_seed, const Json& stored_limits);

  i64 chains = 8;
  std::optional<i64> draws;
  std::optional<i64> samples;  ///< in place of `draws`: their number over all chains
  std::optional<i64> thin;
  std::optional<i64> warmup;
  std::optional<u64> seed;
  std::optional<i64> threads;
  std::optional<Target> target;
  std::optional<std::string> output;
  bool resume = false;
  bool overwrite = false;
  std::optional<double> max_time;
  std::optional<double> checkpoint_every;

  // A model may change these.
  i64 default_draws = 10'000;
  i64 most_samples_for_target = 100'000'000;  ///< ends a run whose target is out of reach while it can be analysed
};

}  // namespace ergodic
