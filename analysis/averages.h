#pragma once

#include <string>
#include <vector>

#include "analysis/pool.h"

namespace ergodic {

/// The means of a value that was tallied rather than stored. Their errors come from the spread between the chains.
struct Average {
  std::string name;
  std::vector<double> means;
  std::vector<double> errors;
};

/// Takes every tally for a sum over the draws.
std::vector<Average> averages_of(const Pool& pool);

}  // namespace ergodic
