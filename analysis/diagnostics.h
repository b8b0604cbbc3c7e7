#pragma once

#include <span>

#include "analysis/moments.h"
#include "lib/io/run_data.h"

namespace ergodic {

/// Plain data, so that it can pass between ranks. Chains are numbered through the groups.
struct Diagnostics {
  static constexpr i64 kNone = -1;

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
  double pareto_k = kUndefined;

  /// How many independent draws carry the variance: the effective size over the kurtosis. For a rare event, its
  /// count.
  double events = kUndefined;

  // From the spread between chains, for many short ones.
  double mcse_between = kUndefined;
  double rhat_nested = kUndefined;
  i64 superchains = 0;

  i64 is_capped = 0;
  i64 stuck_chains = 0;
  i64 first_stuck_chain = kNone;
  i64 non_finite = 0;
  i64 first_non_finite_chain = kNone;
  i64 first_non_finite_draw = kNone;
};

/// The figures of one variable, from groups of chains that differ in length. Every draw counts once in the mean
/// and the quantiles; the variances of the groups' sums add; R-hat compares all chains, thinned to the
/// shortest. With 0 `superchains`, their number is chosen.
Diagnostics diagnose(std::span<const Draws> groups, i64 superchains = 0);

/// The effective size of the mean alone.
double effective_size_of(std::span<const Draws> groups);

}  // namespace ergodic
