#pragma once

#include <string>

#include "lib/io/run_data.h"

namespace ergodic {

/// How far a run has come. In a scan the leading figures are those of the point that is furthest behind.
struct RunStatus {
  Json json() const;
  std::string text() const;

  const RunData& run;
  bool is_running = false;
};

}  // namespace ergodic
