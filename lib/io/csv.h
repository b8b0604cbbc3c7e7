#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "lib/core/integers.h"

namespace ergodic {

struct CsvRow {
  i64 line = 0;
  std::span<const std::string> cells{};
  char separator = ',';

  /// A cell's number; nothing if it holds other text. Takes a decimal comma, and
  /// throws UsageError where that comma could as well group thousands.
  std::optional<double> number(size_t column) const;

  bool has_decimal_commas = false;  ///< whether some cell of the file proves it
};

/// Calls `visit` for each row but empty ones and # comments. Cells may be separated by commas, semicolons,
/// tabs, bars or spaces.
void read_csv(const std::filesystem::path& path, const std::function<void(const CsvRow&)>& visit);

}  // namespace ergodic
