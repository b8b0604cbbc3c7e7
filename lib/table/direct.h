#pragma once

#include <array>

#include "lib/random/address.h"
#include "lib/table/statistic.h"

namespace ergodic::table {

/// Tables are drawn so many at a time, one in each lane. It decides the draws.
inline constexpr size_t kLanes = 128;

using LaneSums = std::array<double, kLanes>;

/// Draws independent tables from a fiber without structural zeros. Each block gets the faster of two exact methods:
/// an urn that is emptied ball by ball, or Patefield's (1981), which draws each cell given those before it.
struct DirectSampler {
  /// Very roughly, in nanoseconds per table.
  static double time_for(const Fiber& fiber);

  /// The statistics of the tables of a batch.
  void draw(i64 batch, LaneSums& sums) const;

  const Fiber& fiber;
  const Statistic& statistic;
  Key key;
  Key rare_key;  ///< for what a lane seldom needs, so that it moves no other lane's numbers
};

}  // namespace ergodic::table
