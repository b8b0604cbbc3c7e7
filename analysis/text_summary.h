#pragma once

#include <string>

#include "analysis/summary.h"

namespace ergodic {

std::string to_text(const Summary& summary);

/// As in "size 64x64, beta 0.4".
std::string describe_parameters(const Json& parameters);

}  // namespace ergodic
