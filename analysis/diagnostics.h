#pragma once

#include <span>

#include "analysis/moments.h"
#include "lib/io/run_data.h"

namespace ergodic {

struct Diagnostics {
  double mean = kUndefined;
  double sd = kUndefined;
  double mcse_mean = kUndefined;
  double ess_mean = kUndefined;
  double ess_bulk = kUndefined;
  double ess_tail = kUndefined;
  double rhat = kUndefined;
  double rhat_basic = kUndefined;
  double q5 = kUndefined;
  double q50 = kUndefined;
  double q95 = kUndefined;

  /// How many independent draws carry the variance: the effective size over the kurtosis. For a rare event, its
  /// count.
  double events = kUndefined;
  double pareto_k = kUndefined;
  i64 non_finite = 0;
};

/// The figures of one variable, from groups of chains that differ in length. Every draw counts once in the mean
/// and the quantiles; the variances of the groups' sums add; R-hat compares all chains, thinned to the
/// shortest.
Diagnostics diagnose(std::span<const Draws> groups);

}  // namespace ergodic
