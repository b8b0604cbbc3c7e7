#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "lib/table/table.h"

namespace ergodic::testing {

/// From a text such as "NA 7 / 2 5".
table::Table table_of(std::string_view text);

/// Every table with the margins and structural zeros of this one, and its probability, by brute force.
std::map<std::vector<i64>, double> all_tables(const table::Table& table);

}  // namespace ergodic::testing
