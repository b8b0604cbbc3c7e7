#pragma once

#include <string>

#include "analysis/table/summary.h"
#include "analysis/text_table.h"

namespace ergodic::table {

Json to_json(const Summary& summary);
std::string to_text(const Summary& summary);

std::string describe_method(const TestSummary& test);
TextRows cell_rows(const TestSummary& test);
TextRows test_rows(const std::vector<TestSummary>& tests);

}  // namespace ergodic::table
