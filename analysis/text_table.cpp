#include "analysis/text_table.h"

#include <algorithm>

#include "lib/core/integers.h"

namespace ergodic {

std::string to_columns(const TextRows& rows, std::string_view alignment) {
  const auto is_first_byte = [](char byte) { return (byte & 0xC0) != 0x80; };  // of a UTF-8 letter
  std::vector<i64> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], std::ranges::count_if(row[i], is_first_byte));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string gap(widths[i] - std::ranges::count_if(row[i], is_first_byte), ' ');
      line += "  " + (alignment[std::min(i, alignment.size() - 1)] == '<' ? row[i] + gap : gap + row[i]);
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace ergodic
