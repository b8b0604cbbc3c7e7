#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lib/io/csv.h"

namespace ergodic {

struct CsvMatrix {
  struct Form {
    /// The value of --labels: auto, none, rows, columns or both.
    std::string labels = "auto";

    /// Whether it should be square, which tells numbers that are labels from entries.
    bool is_square = false;

    /// An entry; nothing if the cell holds none.
    std::function<std::optional<double>(const CsvRow&, size_t column)> entry;
  };

  /// Reads a rectangle of entries, with or without labels, below any title.
  CsvMatrix(const TextFile& file, const Form& form);

  size_t rows() const { return lines.size(); }
  double at(size_t row, size_t column) const { return entries[row * columns + column]; }

  /// For messages: "line 3 ('red')" and "column 2 ('blue')".
  std::string describe_row(size_t row) const;
  std::string describe_column(size_t column) const;

  size_t columns = 0;
  std::vector<i64> lines;
  std::vector<std::string> row_labels;     ///< empty if there are none
  std::vector<std::string> column_labels;  ///< likewise
  std::vector<double> entries;
};

}  // namespace ergodic
