#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ergodic {

using TextRows = std::vector<std::vector<std::string>>;

/// Indented lines in columns. `alignment` has '<' or '>' for each column; its last letter serves the rest.
std::string to_columns(const TextRows& rows, std::string_view alignment = "<>");

}  // namespace ergodic
