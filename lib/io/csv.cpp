#include "lib/io/csv.h"

#include <csv.h>

#include <algorithm>
#include <cctype>
#include <memory>
#include <vector>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/io/posix_file.h"

namespace ergodic {
namespace {

using Visit = std::function<void(const CsvRow&)>;

void parse(std::string_view text, CsvRow row, const Visit& visit) {
  struct Cells {
    std::vector<std::string> texts;
    bool skip_empty = false;
    bool complete = false;
  } cells{{}, row.separator == ' '};
  const auto end_cell = [](void* data, size_t size, void* context) {
    auto& cells = *static_cast<Cells*>(context);
    if (size > 0 || !cells.skip_empty) cells.texts.emplace_back(trim({static_cast<const char*>(data), size}));
  };
  const auto end_row = [](int /*terminator*/, void* context) { static_cast<Cells*>(context)->complete = true; };
  const auto deliver = [&] {
    while (!cells.texts.empty() && cells.texts.back().empty()) cells.texts.pop_back();
    row.cells = cells.texts;
    if (!row.cells.empty()) visit(row);
    cells.texts.clear();
    cells.complete = false;
  };

  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> guard(&parser, csv_free);
  csv_set_delim(&parser, row.separator);
  // Line by line, so that rows know their line and `visit` does not throw through C.
  while (!text.empty()) {
    size_t length = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
    length = std::min(text.size(), length + (text.substr(length).starts_with("\r\n") ? 2 : 1));
    ++row.line;
    csv_parse(&parser, text.data(), length, end_cell, end_row, &cells);
    text.remove_prefix(length);
    if (cells.complete) deliver();
  }
  csv_fini(&parser, end_cell, end_row, &cells);
  deliver();
}

/// The first separator that splits most of the early rows. Commas come late since they also stand in numbers.
char find_separator(std::string_view text) {
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    i64 votes = 0;
    parse(text.substr(0, 1 << 16), {.separator = separator},
          [&](const CsvRow& row) { votes += row.cells.size() > 1 ? 1 : -1; });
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
    refuse("line {}: the comma in '{}' could mark decimals or thousands; write the number without it", line,
           cell);
  }
  return value;
}

void read_csv(const std::filesystem::path& path, const Visit& visit) {
  const std::string text = read_text(path);
  CsvRow form{.separator = find_separator(text)};
  parse(std::string_view(text).substr(0, std::min(text.size(), text.find('\n', 1 << 16))), form,
        [&](const CsvRow& row) {
          for (const auto& cell : row.cells)
            form.has_decimal_commas |= with_decimal_comma(cell) && !could_group_thousands(cell);
        });
  try {
    parse(text, form, visit);
  } catch (const UsageError& error) {
    refuse("'{}', {}", path.string(), error.what());
  }
}

}  // namespace ergodic
