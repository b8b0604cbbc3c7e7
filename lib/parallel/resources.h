#pragma once

#include <optional>

#include "lib/parallel/world.h"

namespace ergodic {

/// This rank's threads: `asked`, else OMP_NUM_THREADS, else its cores divided by the ranks that share them.
/// They become OpenMP's default. Collective.
int choose_threads(const World& world, std::optional<i64> asked);

/// Lets large blocks that were freed serve again, which spares the system clearing new pages for each.
void reuse_freed_memory();

/// Bytes that the processes of this job may use on this host, together.
double host_memory();

/// Bytes that this process may address.
double process_memory();

/// The smaller of the two, for what one process holds alone.
double usable_memory();

}  // namespace ergodic
