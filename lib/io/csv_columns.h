#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/io/csv.h"

namespace ergodic {

/// A table that is read by column. Its header is the last line of text above the first line with a number.
class CsvColumns {
 public:
  explicit CsvColumns(const TextFile& file);

  size_t rows() const { return lines.size(); }

  /// As CsvRow::find.
  std::optional<size_t> find(std::string_view name) const { return find_any({name}); }
  std::optional<size_t> find_any(std::initializer_list<std::string_view> wanted) const;

  bool has_numbers(size_t column) const { return columns_[column].has_numbers; }

  /// These throw UsageError for a cell that holds something else, naming it.
  const std::vector<double>& numbers(size_t column) const;
  const std::vector<double>& finite_numbers(size_t column) const;

  bool has_header = false;
  std::vector<std::string> names;  ///< without a header: x1, x2, ...
  std::vector<i64> lines;

 private:
  struct Column {
    std::vector<double> numbers;
    bool has_numbers = false;
    std::string first_fault;
  };

  void add(const CsvRow& row);

  std::string file_name_;
  std::vector<Column> columns_;
};

}  // namespace ergodic
