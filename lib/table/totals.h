#pragma once

#include <string>

#include "lib/table/table.h"

namespace ergodic::table {

/// Looks for rows and columns that hold the totals of the others. `handling` is the value of --totals: "auto"
/// refuses them, "drop" removes them, "counts" does not look. `lines` are those of the rows, if they have any.
void handle_totals(Table& table, const std::string& handling, const std::vector<i64>& lines);

}  // namespace ergodic::table
