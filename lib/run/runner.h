#pragma once

#include <memory>
#include <string_view>

#include "lib/run/rules.h"
#include "lib/run/setup.h"

namespace ergodic {

struct Outcome {
  std::unique_ptr<RunStore> data;  ///< on rank 0
  std::string_view stopped_by;     ///< empty if the run is finished
  bool was_signalled = false;
};

/// Runs any model to its end, its time limit or a signal, on all ranks. `stop` may be null.
Outcome run(World& world, Setup setup, const WarmupRule& warmup, const StopRule* stop);

}  // namespace ergodic
