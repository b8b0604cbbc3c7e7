#include "lib/io/csv_columns.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lib/core/error.h"
#include "lib/core/names.h"

namespace ergodic {
namespace {

size_t count_numbers(const CsvRow& row) {
  size_t count = 0;
  for (size_t column = 0; column < row.cells.size(); ++column) count += size_t(row.number(column).has_value());
  return count;
}

/// The header's line, or 0. A title may hold a number, but is narrower than the table.
i64 find_header(const TextFile& file) {
  std::vector<std::tuple<i64, size_t, size_t>> rows;
  peek_csv(file, [&](const CsvRow& row) { rows.emplace_back(row.line, row.cells.size(), count_numbers(row)); });
  i64 header = 0;
  for (const auto& [line, width, numbers] : rows) {
    if (numbers == 0 && (width > 1 || std::get<1>(rows.back()) == 1)) header = line;
    if (numbers > 0 && (header > 0 || numbers == width)) break;
  }
  return header;
}

/// One name above lines such as 1,5 is a header above decimals, or a title above two columns.
void refuse_doubtful_commas(const TextFile& file) {
  i64 lone_texts = 0;
  i64 pairs = 0;
  bool is_doubtful = true;
  peek_csv(file, [&](const CsvRow& row) {
    lone_texts += i64(row.cells.size() == 1 && count_numbers(row) == 0);
    pairs += i64(row.could_be_one_decimal());
    is_doubtful = is_doubtful && (row.cells.size() == 1 || row.could_be_one_decimal());
  });
  if (is_doubtful && lone_texts > 0 && pairs > 0)
    refuse("'{}': the commas could mark decimals or separate two columns; use points, or name both columns", file.name);
}

}  // namespace

CsvColumns::CsvColumns(const TextFile& file) : file_name_(file.name) {
  refuse_doubtful_commas(file);
  const i64 header = find_header(file);
  has_header = header > 0;
  read_csv(file, [&](const CsvRow& row) {
    if (row.line < header || (names.empty() && !has_header && count_numbers(row) == 0)) return;
    if (names.empty()) {
      Names seen;
      for (const auto cell : row.cells) {
        names.push_back(has_header ? std::string(cell) : fmt::format("x{}", names.size() + 1));
        if (!names.back().empty() && seen.find(names.back()))
          refuse("line {}: two columns are named '{}'", row.line, cell);
        seen.add(names.back());
      }
      columns_.resize(names.size());
    }
    if (row.line > header) add(row);
  });
  if (lines.empty()) refuse("'{}' holds no rows of numbers", file.name);
}

void CsvColumns::add(const CsvRow& row) {
  if (row.cells.size() > names.size())
    refuse("line {}: {} cells, where the header has {}", row.line, row.cells.size(), names.size());
  lines.push_back(row.line);
  for (size_t index = 0; index < columns_.size(); ++index) {
    Column& column = columns_[index];
    if (row.read_plain(index, column.numbers.emplace_back())) {
      column.has_numbers = true;
      continue;
    }
    const auto number = row.number(index);
    column.numbers.back() = number.value_or(std::numeric_limits<double>::quiet_NaN());
    column.has_numbers = column.has_numbers || number;
    if (number || !column.first_fault.empty()) continue;
    column.first_fault =
        fmt::format("line {}: '{}' in column '{}' is not a number", row.line, row.cell(index), names[index]);
  }
}

std::optional<size_t> CsvColumns::find_any(std::initializer_list<std::string_view> wanted) const {
  const std::vector<std::string_view> cells(names.begin(), names.end());
  return CsvRow{.cells = cells}.find_any(wanted);
}

const std::vector<double>& CsvColumns::numbers(size_t column) const {
  if (!columns_[column].first_fault.empty()) refuse("'{}', {}", file_name_, columns_[column].first_fault);
  return columns_[column].numbers;
}

const std::vector<double>& CsvColumns::finite_numbers(size_t column) const {
  const auto& all = numbers(column);
  const auto odd = std::ranges::find_if(all, [](double value) { return !std::isfinite(value); });
  if (odd != all.end())
    refuse("'{}', line {}: column '{}' holds {}", file_name_, lines[odd - all.begin()], names[column], *odd);
  return all;
}

}  // namespace ergodic
