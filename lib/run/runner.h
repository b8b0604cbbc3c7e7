#pragma once

#include <memory>
#include <string>

#include "lib/run/rules.h"
#include "lib/run/setup.h"

namespace ergodic {

struct Outcome {
  bool finished = false;
  int signal = 0;                  ///< that stopped the run, if one did
  std::unique_ptr<RunStore> data;  ///< on rank 0
};

/// Runs any model to its end, its time limit or a signal, on all ranks. `stop` may be null.
Outcome run(World& world, Setup setup, const WarmupRule& warmup, const StopRule* stop);

}  // namespace ergodic
