#pragma once

#include <string>

#include "analysis/table/summary.h"

namespace ergodic::table {

Json to_json(const Summary& summary);
std::string to_text(const Summary& summary);

}  // namespace ergodic::table
