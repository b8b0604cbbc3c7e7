#pragma once

#include <memory>
#include <string>

#include "analysis/summary.h"
#include "lib/ising/system.h"

namespace ergodic::testing {

std::string options_of(const ising::System& system);

/// Runs `ergodic ising` with these options in this process; in the given packing, if there is one.
std::unique_ptr<RunData> run_ising(const std::string& options, const std::string& packing = "");

inline PointSummary summarize_ising(const std::string& options, const std::string& packing = "") {
  return summarize_point({run_ising(options, packing).get()});
}

}  // namespace ergodic::testing
