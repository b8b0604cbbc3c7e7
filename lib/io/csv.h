#pragma once

#include <charconv>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "lib/core/integers.h"
#include "lib/io/text_file.h"

namespace ergodic {

/// Its cells last only while it is being visited. Empty ones at the end are left out.
struct CsvRow {
  i64 line = 0;
  std::span<const std::string_view> cells{};
  char separator = ',';
  bool has_decimal_commas = false;  ///< whether some cell of the file proves it

  /// Empty past the end of the row.
  std::string_view cell(size_t column) const { return column < cells.size() ? cells[column] : ""; }

  /// A cell's number; nothing if it holds other text. Takes a decimal comma and grouped thousands, and throws
  /// UsageError where a comma could be either.
  std::optional<double> number(size_t column) const;

  /// The usual case of `number`, and much faster: a number that can be read in only one way.
  bool read_plain(size_t column, double& value) const {
    const std::string_view text = cell(column);
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() && !has_decimal_commas && separator != ';';
  }

  /// Whether its two cells could be one number with a decimal comma.
  bool could_be_one_decimal() const;

  /// The first cell that spells the name, preferring one in the same letter case.
  std::optional<size_t> find(std::string_view name) const;

  std::optional<size_t> find_any(std::initializer_list<std::string_view> names) const {
    for (const auto name : names) {
      if (const auto found = find(name)) return found;
    }
    return std::nullopt;
  }
};

/// Calls `visit` for each row but empty ones and # comments. Cells may be separated by commas, semicolons,
/// tabs, bars or spaces. A UsageError from `visit` gets the file's name.
void read_csv(const TextFile& file, const std::function<void(const CsvRow&)>& visit);

/// The same for the first rows only, which is enough to find a header.
void peek_csv(const TextFile& file, const std::function<void(const CsvRow&)>& visit);

/// A cell to write, quoted if need be. A spreadsheet will not take it for a formula.
std::string csv_text(std::string_view text);

}  // namespace ergodic
