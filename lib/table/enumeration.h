#pragma once

#include <optional>

#include "lib/table/statistic.h"

namespace ergodic::table {

/// The probability that the statistic reaches the observed one; nothing if that takes more than `budget`, of which a
/// unit is some tens of nanoseconds and at most 32 bytes. A fiber of one 2x2 block always gets its answer.
std::optional<double> exact_p_value(const Fiber& fiber, const Statistic& statistic, i64 budget);

}  // namespace ergodic::table
