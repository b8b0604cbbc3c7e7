#include "lib/io/csv_matrix.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/core/error.h"
#include "lib/core/large_vector.h"
#include "lib/core/text.h"

namespace ergodic {
namespace {

constexpr size_t kMostHeadLines = 32;

struct Line {
  bool starts_with_text() const { return !first_is_entry; }
  bool has_entries() const { return text_cells + 1 < width || (width == 1 && first_is_entry); }

  i64 number = 0;
  size_t width = 0;
  size_t offset = 0;  ///< of its values
  bool first_is_entry = false;
  size_t text_cells = 0;  ///< after the first cell
  size_t first_text_column = 0;
  std::string first_text;
  std::vector<std::string> cells;  ///< the first only, unless the line could be a header
};

/// Whether numbers look like the labels of categories: equal steps such as years, or a long ascent such as doses.
bool look_like_labels(const std::vector<double>& values) {
  if (values.size() < 2 || std::ranges::adjacent_find(values, std::not_fn(std::less())) != values.end()) return false;
  if (values.size() == 2) return values[1] == values[0] + 1 && (values[0] == 1 || values[0] > 1000);
  for (size_t i = 2; i < values.size(); ++i) {
    if (values[i] - values[i - 1] != values[1] - values[0]) return values.size() >= 7;
  }
  return true;
}

/// Labels that no text gives away, unless the entries beside them are as large.
bool look_like_years(const std::vector<double>& values, double first_entry) {
  return look_like_labels(values) && values.front() >= 1800 && values.back() <= 2100 && first_entry < 1000;
}

bool could_name_states(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return value == std::floor(value); }) &&
         std::ranges::is_sorted(values) && std::reduce(values.begin(), values.end()) > 1;
}

bool names_the_rows(std::string_view corner) {
  return corner.find_first_of("\\/") != std::string::npos ||
         is_one_of(corner, {"", "row", "rows", "id", "name", "label", "state", "from", "group", "category", "year"});
}

/// All lines of the file, and which of their cells are labels.
class Sheet {
 public:
  Sheet(const TextFile& file, const CsvMatrix::Form& form) : form_(form) {
    values.reserve(file.text.size() / 8);
    advise_huge_pages(values.data(), sizeof(double) * values.capacity());
    read_csv(file, [&](const CsvRow& row) { add(row); });
  }

  void find_labels() {
    skip_title();
    has_header = form_.labels == "auto" ? starts_with_header() : form_.labels == "both" || form_.labels == "columns";
    if (body().empty()) refuse("there are no numbers");
    has_row_labels = form_.labels == "auto" ? starts_with_labels() : form_.labels == "both" || form_.labels == "rows";
  }

  std::span<const Line> body() const { return std::span(lines).subspan(has_header ? 1 : 0); }

  std::vector<Line> lines;
  std::vector<double> values;
  bool has_header = false;
  bool has_row_labels = false;

 private:
  void add(const CsvRow& row) {
    Line line;
    line.number = row.line;
    line.width = row.cells.size();
    line.offset = values.size();
    for (size_t column = 0; column < line.width; ++column) {
      if (row.read_plain(column, values.emplace_back()) && column > 0) continue;
      const auto entry = form_.entry(row, column);
      values.back() = entry.value_or(0);
      if (column == 0) {
        line.first_is_entry = entry.has_value();
      } else if (!entry && line.text_cells++ == 0) {
        line.first_text_column = column;
        line.first_text = row.cells[column];
      }
    }
    line.cells.assign(row.cells.begin(), lines.size() < kMostHeadLines ? row.cells.end() : row.cells.begin() + 1);
    lines.push_back(std::move(line));
  }

  /// A title is what stands above the last line of text at the top, and that line too if it is too short to be a
  /// header.
  void skip_title() {
    if (lines.empty()) refuse("there are no numbers");
    const size_t width = lines.back().width;
    size_t header = 0;
    for (size_t i = 0; i + 1 < std::min(lines.size(), kMostHeadLines); ++i) {
      const Line& line = lines[i];
      if (!line.has_entries() || (line.cells[0].empty() && !lines[i + 1].cells[0].empty())) header = i;
      if (!line.has_entries() && line.width == 1 && width > 2 - size_t(lines.back().first_is_entry)) header = i + 1;
      if (line.has_entries() && (line.width + 1 >= width || line.first_is_entry)) break;
    }
    lines.erase(lines.begin(), lines.begin() + i64(header));
  }

  std::vector<double> first_column(std::span<const Line> some) const {
    std::vector<double> column;
    for (const Line& line : some) column.push_back(values[line.offset]);
    return column;
  }

  [[noreturn]] static void ask(const std::string& what, const char* if_labels, const char* if_not) {
    refuse("{} could be labels or entries; say which with --labels {} or --labels {}", what, if_labels, if_not);
  }

  bool starts_with_header() const {
    const Line& top = lines.front();
    if (!top.has_entries() || top.cells[0].empty()) return true;
    if (lines.size() == 1) return false;
    const auto rest = std::span(lines).subspan(1);
    const bool is_one_short = std::ranges::all_of(rest, [&](const Line& line) { return line.width == top.width + 1; });
    const bool text_below = std::ranges::any_of(rest, &Line::starts_with_text);
    if (top.first_is_entry) {
      const std::vector numbers(&values[top.offset], &values[top.offset] + top.width);
      if (form_.is_square && rest.size() == top.width && could_name_states(numbers)) return true;
      if (!form_.is_square && !text_below && look_like_years(numbers, values[rest[0].offset]))
        ask(fmt::format("line {}", top.number), "columns", "none");
      return text_below && (is_one_short || (top.text_cells > 0 && top.width == rest[0].width));
    }
    if (!text_below || names_the_rows(top.cells[0]) || is_one_short) return true;
    if (form_.is_square) return top.width == lines.size();
    // Labels such as 0, 1, 2+ are text in part; one slip among entries is too.
    const std::vector numbers(&values[top.offset + 1], &values[top.offset] + top.width);
    if (top.text_cells > 0 || (rest.size() > 1 && look_like_labels(numbers))) {
      ask(fmt::format("line {}{}", top.number, top.text_cells > 0 ? ", with '" + top.first_text + "'," : ""), "both",
          "rows");
    }
    return false;
  }

  bool starts_with_labels() const {
    const auto rows = body();
    const size_t texts = std::ranges::count_if(rows, &Line::starts_with_text);
    if (2 * texts > rows.size()) return true;
    const auto numbers = first_column(rows);
    if (form_.is_square) return rows[0].width == rows.size() + 1 && (has_header || could_name_states(numbers));
    if (!has_header && rows[0].width > 2 && look_like_years(numbers, values[rows[0].offset + 1]))
      ask("the first column", "rows", "none");
    if (!has_header) return false;
    const Line& header = lines.front();
    if (names_the_rows(header.cells[0]) || header.width + 1 == rows[0].width) return true;
    const bool has_corner = header.starts_with_text() && header.has_entries();
    if (has_corner && header.width > 2) return true;
    if (has_corner || texts > 0 || look_like_labels(numbers))
      ask(fmt::format("column '{}'", header.cells[0]), "both", "columns");
    return false;
  }

  const CsvMatrix::Form& form_;
};

size_t commonest_width(std::span<const Line> lines) {
  std::vector<size_t> widths;
  for (const Line& line : lines) widths.push_back(line.width);
  std::ranges::nth_element(widths, widths.begin() + std::ssize(widths) / 2);
  return widths[widths.size() / 2];
}

void take_entries(Sheet& sheet, CsvMatrix& matrix) {
  const size_t skipped = sheet.has_row_labels ? 1 : 0;
  const size_t width = commonest_width(sheet.body());
  matrix.columns = width - skipped;
  if (sheet.has_header) {
    const Line& header = sheet.lines.front();
    if (header.width != width && header.width != matrix.columns) {
      refuse("line {} has {} labels, but line {} has {} cells", header.number, header.width,
             std::ranges::find(sheet.body(), width, &Line::width)->number, width);
    }
    matrix.column_labels.assign(header.cells.end() - i64(matrix.columns), header.cells.end());
  }
  for (const Line& line : sheet.body()) {
    const size_t row = matrix.rows();
    matrix.lines.push_back(line.number);
    if (sheet.has_row_labels) matrix.row_labels.push_back(line.cells[0]);
    if (line.width != width)
      refuse("{} has {} cells, where others have {}", matrix.describe_row(row), line.width, width);
    if (const bool is_first = skipped == 0 && !line.first_is_entry; is_first || line.text_cells > 0) {
      const std::string& text = is_first ? line.cells[0] : line.first_text;
      refuse("{}, {}: {}", matrix.describe_row(row),
             matrix.describe_column(is_first ? 0 : line.first_text_column - skipped),
             text.empty() ? "the cell is empty" : "'" + text + "' is not a number");
    }
    const auto first = sheet.values.begin() + i64(line.offset + skipped);
    std::shift_left(sheet.values.begin() + i64(row * matrix.columns), first + i64(matrix.columns),
                    i64(line.offset + skipped - row * matrix.columns));
  }
  if (matrix.columns == 0) refuse("there are no numbers");
  matrix.entries = std::move(sheet.values);
  matrix.entries.resize(matrix.rows() * matrix.columns);
}

}  // namespace

CsvMatrix::CsvMatrix(const TextFile& file, const Form& form) {
  Sheet sheet(file, form);
  try {
    sheet.find_labels();
    take_entries(sheet, *this);
  } catch (const UsageError& error) {
    refuse("'{}': {}", file.name, error.what());
  }
}

std::string CsvMatrix::describe_row(size_t row) const {
  return fmt::format("line {}{}", lines[row], row_labels.empty() ? "" : " ('" + row_labels[row] + "')");
}

std::string CsvMatrix::describe_column(size_t column) const {
  return column_labels.empty() ? fmt::format("column {}", column + 1) : "column '" + column_labels[column] + "'";
}

}  // namespace ergodic
