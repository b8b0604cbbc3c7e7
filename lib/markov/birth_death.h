#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ergodic::markov {

/// A chain on 0, 1, 2, ... whose probabilities of a step up and down are expressions of n.
struct BirthDeath {
  BirthDeath(const std::string& up, const std::string& down);

  std::string recurrence;  ///< positive recurrent, null recurrent, transient or undecided
  std::string reason;
  std::vector<double> stationary;  ///< of the first states; empty if it is not known
  double rest = 0;                 ///< the probability of all later states
  std::optional<double> mean;
};

}  // namespace ergodic::markov
