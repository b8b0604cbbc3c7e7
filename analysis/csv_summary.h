#pragma once

#include <string>

#include "analysis/summary.h"
#include "analysis/table/summary.h"

namespace ergodic {

/// Every summary table begins with this column.
inline constexpr std::string_view kFirstCsvColumn = "name,";

/// A row for each estimate of each point, or for each test. Undefined figures are empty.
std::string to_csv(const Summary& summary);
std::string to_csv(const table::Summary& summary);

}  // namespace ergodic
