#pragma once

#include <cstddef>
#include <vector>

#include "lib/core/integers.h"

namespace ergodic {

/// What a point has to give to ranks.
struct Workload {
  i64 batches = 1;
  i64 most_ranks = 1;  ///< that can share a batch
  double batch_time = 1;
};

/// Batches of one point, and the ranks that hold them: one, or several that each hold a part of every batch.
struct Share {
  size_t point = 0;
  Range batches;
  Range ranks;
};

/// Shares, by point and batch, that even out the work. Batches are split only when they are fewer than the
/// ranks.
std::vector<Share> assign(const std::vector<Workload>& points, int ranks);

}  // namespace ergodic
