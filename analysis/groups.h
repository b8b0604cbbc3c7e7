#pragma once

#include <span>
#include <vector>

#include "lib/io/run_data.h"

// A pool gives the draws of a variable in groups, each with chains of one length.
namespace ergodic {

inline std::vector<std::span<const double>> chains_of(std::span<const Draws> groups) {
  std::vector<std::span<const double>> chains;
  for (const Draws& group : groups) {
    for (i64 chain = 0; chain < group.chains; ++chain) chains.push_back(group.chain(chain));
  }
  return chains;
}

/// All chains, end to end.
inline std::vector<double> joined(std::span<const Draws> groups) {
  std::vector<double> values;
  for (const Draws& group : groups) values.insert(values.end(), group.values.begin(), group.values.end());
  return values;
}

}  // namespace ergodic
