#pragma once

#include "analysis/summary.h"

namespace ergodic {

/// Undefined figures become null.
Json to_json(const Summary& summary);

/// The keys that every result begins with.
Json heading_json(const std::string& model, const std::vector<u64>& seeds, bool finished);

}  // namespace ergodic
