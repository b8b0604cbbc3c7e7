#pragma once

#include "analysis/summary.h"

namespace ergodic {

/// Undefined figures become null.
Json to_json(const Summary& summary);

}  // namespace ergodic
