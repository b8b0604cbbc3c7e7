#pragma once

#include <string>
#include <vector>

#include "lib/io/run_data.h"

namespace ergodic {

/// Opens files of any kind. Foreign ones get their variables in one order, and lose the chains that repeat others.
Runs open_runs(const std::vector<std::string>& paths);

}  // namespace ergodic
