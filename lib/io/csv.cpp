#include "lib/io/csv.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <deque>
#include <vector>

#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic {
namespace {

constexpr size_t kEarlyBytes = 1 << 16;
constexpr i64 kLeastEarlyRows = 8;

using Visit = std::function<void(const CsvRow&)>;

size_t leading_empties(std::span<const std::string_view> cells) {
  return std::ranges::find_if_not(cells, &std::string_view::empty) - cells.begin();
}

/// Cuts text into rows by RFC 4180, with spaces allowed around cells.
class Splitter {
 public:
  Splitter(std::string_view text, const CsvRow& form, size_t margin = 0) : text_(text), row_(form), margin_(margin) {}

  void visit_all(const Visit& visit) {
    while (next_row()) visit(row_);
  }

  void visit_early(const Visit& visit) {
    for (i64 rows = 0; (rows < kLeastEarlyRows || at_ < kEarlyBytes) && next_row(); ++rows) visit(row_);
  }

 private:
  bool next_row() {
    while (at_ < text_.size()) {
      ++row_.line;
      find_line_end();
      cells_.clear();
      unquoted_.clear();
      if (is_comment(trim(text_.substr(at_, line_end_ - at_)))) at_ = line_end_ + 1;
      for (; at_ <= line_end_; ++at_) cells_.push_back(take_cell());
      while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
      row_.cells = std::span(cells_).subspan(std::min(margin_, leading_empties(cells_)));
      if (!cells_.empty()) return true;
    }
    return false;
  }

  static bool is_comment(std::string_view line) { return line == "#" || line.starts_with("# "); }

  void find_line_end() { line_end_ = std::min(text_.find('\n', at_), text_.size()); }

  std::string_view take_cell() {
    while (at_ < line_end_ && text_[at_] == ' ') ++at_;
    if (at_ == line_end_ || text_[at_] != '"') return trim(take_plain());
    std::string& cell = unquoted_.emplace_back();
    while (text_.substr(at_).starts_with('"')) {
      const size_t closing = text_.find('"', at_ + 1);
      if (closing == std::string_view::npos) refuse("line {}: a quote is never closed", row_.line);
      cell += text_.substr(at_ + 1, closing - at_ - 1);
      at_ = closing + 1;
      if (text_.substr(at_).starts_with('"')) cell += '"';
    }
    row_.line += std::ranges::count(cell, '\n');
    if (at_ > line_end_) find_line_end();
    return trim(cell += take_plain());
  }

  std::string_view take_plain() {
    std::string_view cell = text_.substr(at_, line_end_ - at_);
    cell = cell.substr(0, cell.find(row_.separator));
    at_ += cell.size();
    return cell;
  }

  std::string_view text_;
  size_t at_ = 0;
  size_t line_end_ = 0;
  CsvRow row_;
  size_t margin_;  // empty columns at the left
  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;
};

/// Whether the commas are those of a single column of decimals, as 0,05 and -0,5 prove.
bool is_column_of_decimals(std::string_view text) {
  bool could_be = true;
  bool is_proved = false;
  Splitter(text, {.separator = ','}).visit_early([&](const CsvRow& row) {
    could_be = could_be && (row.cells.size() == 1 || row.could_be_one_decimal());
    is_proved = is_proved || (row.could_be_one_decimal() &&
                              (row.cells[0] == "-0" || (row.cells[1].size() > 1 && row.cells[1][0] == '0')));
  });
  return could_be && is_proved;
}

/// The first separator that splits most of the early rows, but for the first few, which may be a title. Commas
/// come late since they also stand in numbers.
char find_separator(std::string_view text) {
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    if (text.substr(0, 16 * kEarlyBytes).find(separator) == std::string_view::npos) continue;
    std::vector<bool> is_split;
    Splitter(text, {.separator = separator}).visit_early([&](const CsvRow& row) {
      is_split.push_back(row.cells.size() > 1);
    });
    const auto later = is_split.begin() + std::ssize(is_split) / 2;
    if (2 * std::count(later, is_split.end(), true) > is_split.end() - later)
      return separator == ',' && is_column_of_decimals(text) ? '\t' : separator;
  }
  return ',';
}

/// The cell without these marks, if they stand between groups of three digits.
std::optional<double> with_groups(std::string_view cell, std::string_view mark) {
  const size_t sign = cell.starts_with('-') ? 1 : 0;
  size_t at = cell.find(mark);
  if (at <= sign || at > sign + 3 || cell[sign] == '0') return std::nullopt;
  std::string digits(cell.substr(0, at));
  for (; cell.substr(at).starts_with(mark) && at + mark.size() + 3 <= cell.size(); at += mark.size() + 3) {
    digits += cell.substr(at + mark.size(), 3);
  }
  if (digits.find_first_not_of("0123456789", sign) != std::string::npos) return std::nullopt;
  if (at == cell.size()) return to_number(digits);
  const bool has_decimals = (cell[at] == '.' || cell[at] == ',') && cell[at] != mark[0];
  return has_decimals ? to_number(digits + '.' + std::string(cell.substr(at + 1))) : std::nullopt;
}

std::optional<double> with_decimal_comma(std::string_view cell) {
  if (std::ranges::count(cell, ',') != 1) return std::nullopt;
  std::string pointed(cell);
  std::ranges::replace(pointed, ',', '.');
  return to_number(pointed);
}

Splitter splitter_for(std::string_view text) {
  size_t margin = text.size();
  CsvRow form{.separator = find_separator(text)};
  const auto proves_decimal_commas = [](std::string_view cell) {
    return with_decimal_comma(cell) && !with_groups(cell, ",");
  };
  Splitter(text, form).visit_early([&](const CsvRow& row) {
    form.has_decimal_commas = form.has_decimal_commas || std::ranges::any_of(row.cells, proves_decimal_commas);
    if (row.cells.size() > 1) margin = std::min(margin, leading_empties(row.cells));
  });
  return {text, form, margin};
}

void split_file(const TextFile& file, void (Splitter::*walk)(const Visit&), const Visit& visit) {
  try {
    Splitter splitter = splitter_for(file.text);
    (splitter.*walk)(visit);
  } catch (const UsageError& error) {
    refuse("'{}', {}", file.name, error.what());
  }
}

}  // namespace

std::optional<double> CsvRow::number(size_t column) const {
  const std::string_view text = cell(column);
  if (const auto value = to_number(text)) {
    if (!has_decimal_commas || !with_groups(text, ".")) return value;
    refuse("line {}: the point in '{}' could mark decimals or thousands; write the number without it", line, text);
  }
  if (const auto value = with_decimal_comma(text)) {
    if (has_decimal_commas || !with_groups(text, ",")) return value;
    refuse("line {}: the comma in '{}' could mark decimals or thousands; write the number without it", line, text);
  }
  for (const std::string_view mark : {",", ".", " ", "'", "\u00A0", "\u202F"}) {
    if (const auto value = with_groups(text, mark)) return value;
  }
  return std::nullopt;
}

bool CsvRow::could_be_one_decimal() const {
  if (separator != ',' || cells.size() != 2) return false;
  const bool is_padded = cells[0].size() > 1 && cells[0][0] == '0';
  return !is_padded && !cells[0].empty() && to_number(fmt::format("{}.{}", cells[0], cells[1]));
}

std::optional<size_t> CsvRow::find(std::string_view name) const {
  auto found = std::ranges::find(cells, name);
  if (found == cells.end())
    found = std::ranges::find_if(cells, [&](std::string_view cell) { return are_alike(cell, name); });
  return found == cells.end() ? std::nullopt : std::optional(size_t(found - cells.begin()));
}

void read_csv(const TextFile& file, const Visit& visit) { split_file(file, &Splitter::visit_all, visit); }
void peek_csv(const TextFile& file, const Visit& visit) { split_file(file, &Splitter::visit_early, visit); }

std::string csv_text(std::string_view text) {
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0 && !to_number(text);
  std::string cell = fmt::format("{}{}", is_formula ? "'" : "", text);
  if (cell.find_first_of(",;|\t\r\n\"#") == std::string::npos) return cell;
  return '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
}

}  // namespace ergodic
