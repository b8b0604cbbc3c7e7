#include "lib/io/csv.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/io/posix_file.h"

namespace ergodic {
namespace {

constexpr i64 kEarlyRows = 1000;

using Visit = std::function<void(const CsvRow&)>;

/// Takes one cell off the text, up to the separator or line end that follows it (RFC 4180, with spaces
/// allowed).
std::string take_cell(std::string_view& text, char separator, i64& line) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  std::string cell;
  while (text.starts_with('"')) {
    const size_t closing = text.find('"', 1);
    if (closing == std::string_view::npos) refuse("line {}: a quote is never closed", line);
    line += std::ranges::count(text.substr(0, closing), '\n');
    cell += text.substr(1, closing - 1);
    text.remove_prefix(closing + 1);
    if (text.starts_with('"')) cell += '"';
  }
  const auto ends_cell = [&](char letter) { return letter == separator || letter == '\n' || letter == '\r'; };
  const size_t length = std::ranges::find_if(text, ends_cell) - text.begin();
  cell += text.substr(0, length);
  text.remove_prefix(length);
  return std::string(trim(cell));
}

void parse(std::string_view text, CsvRow row, const Visit& visit, i64 most_rows = std::numeric_limits<i64>::max()) {
  std::vector<std::string> cells;
  for (row.line = 1; !text.empty() && most_rows > 0; ++row.line) {
    cells = {take_cell(text, row.separator, row.line)};
    while (text.starts_with(row.separator)) {
      text.remove_prefix(1);
      cells.push_back(take_cell(text, row.separator, row.line));
    }
    text.remove_prefix(std::min<size_t>(text.size(), text.starts_with("\r\n") ? 2 : 1));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (cells.empty() || cells.front() == "#" || cells.front().starts_with("# ")) continue;
    row.cells = cells;
    visit(row);
    --most_rows;
  }
}

/// The first separator that splits most of the early rows. Commas come late since they also stand in numbers.
char find_separator(std::string_view text) {
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    i64 votes = 0;
    parse(
        text, {.separator = separator}, [&](const CsvRow& row) { votes += row.cells.size() > 1 ? 1 : -1; }, kEarlyRows);
    if (votes > 0) return separator;
  }
  return ',';
}

bool could_group_thousands(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell[0] != '0';
}

std::optional<double> with_decimal_comma(std::string cell) {
  if (std::ranges::count(cell, ',') != 1) return std::nullopt;
  std::ranges::replace(cell, ',', '.');
  return to_number(cell);
}

}  // namespace

std::optional<double> CsvRow::number(size_t column) const {
  const std::string& cell = cells[column];
  if (const auto value = to_number(cell)) return value;
  const auto value = with_decimal_comma(cell);
  if (value && !has_decimal_commas && could_group_thousands(cell)) {
    refuse("line {}: the comma in '{}' could mark decimals or thousands; write the number without it", line, cell);
  }
  return value;
}

void read_csv(const std::filesystem::path& path, const Visit& visit) {
  const std::string text = read_text(path);
  try {
    CsvRow form{.separator = find_separator(text)};
    const auto proves_decimal_commas = [](const std::string& cell) {
      return with_decimal_comma(cell) && !could_group_thousands(cell);
    };
    parse(
        text, form,
        [&](const CsvRow& row) { form.has_decimal_commas |= std::ranges::any_of(row.cells, proves_decimal_commas); },
        kEarlyRows);
    parse(text, form, visit);
  } catch (const UsageError& error) {
    refuse("'{}', {}", path.string(), error.what());
  }
}

}  // namespace ergodic
