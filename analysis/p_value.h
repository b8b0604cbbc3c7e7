#pragma once

#include <array>
#include <span>
#include <vector>

#include "analysis/moments.h"

namespace ergodic {

/// A Monte Carlo p-value: (1 + b) / (1 + B) when b of B draws are extreme (Phipson and Smyth 2010).
struct PValue {
  static PValue exact(double value) { return {value, 0, {value, value}}; }

  /// From draws that are worth `effective` independent ones. The interval is Clopper and Pearson's, at 95%.
  static PValue simulated(double extreme, double draws, double effective);

  /// From Markov chains, given the effective sizes of the share of extreme draws and of the statistic. Extreme draws
  /// come in clumps, and where a run has seen few or none, only the second tells what the draws are worth.
  static PValue from_chains(double extreme, double draws, double of_share, double of_statistic);

  /// Whether the interval is as narrow as that of this standard error. The error itself is no guide near 0.
  bool meets(double target) const { return reliable && interval[1] - interval[0] <= 2 * 1.96 * target; }

  double value = kUndefined;
  double error = kUndefined;
  std::array<double, 2> interval{0, 1};
  bool is_bound = false;  ///< whether it is the least that these draws, or a double, can show
  bool reliable = true;
  double extreme = 0;
  double draws = 0;
  double effective = 0;
};

/// Adjusted for many tests, so as to bound the chance of any false finding (Holm 1979).
std::vector<double> holm(std::span<const double> p_values);

/// Adjusted so as to bound the expected share of false findings (Benjamini and Hochberg 1995).
std::vector<double> benjamini_hochberg(std::span<const double> p_values);

}  // namespace ergodic
