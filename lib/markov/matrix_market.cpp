#include "lib/markov/matrix_market.h"

#include <algorithm>
#include <cmath>

#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic::markov {
namespace {

constexpr size_t kMostStates = 50'000'000;

/// The words of each line but blank ones and comments.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  bool next() {
    do {
      if (rest_.empty()) return false;
      std::string_view line = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
      ++number;
      for (words.clear(); !(line = trim(line)).empty(); line.remove_prefix(words.back().size())) {
        words.push_back(line.substr(
            0, std::ranges::find_if(line, [](char letter) { return letter == ' ' || letter == '\t'; }) - line.begin()));
      }
    } while (words.empty() || (number > 1 && words[0].starts_with('%')));
    return true;
  }

  void expect_words(size_t count) const {
    if (words.size() != count) refuse("{} numbers are needed here, not {}", count, words.size());
  }

  u32 index(size_t word, size_t size) const {
    const double value = to_number(words[word]).value_or(0);
    if (!(value >= 1 && value <= double(size)) || value != std::floor(value))
      refuse("'{}' is not an index from 1 to {}", words[word], size);
    return u32(value) - 1;
  }

  i64 number = 0;
  std::vector<std::string_view> words;

 private:
  std::string_view rest_;
};

struct MarketHeader {
  bool is_array;
  bool is_pattern;
  bool is_symmetric;
  size_t size;
  u64 promised;  ///< entries
};

MarketHeader read_header(Lines& lines) {
  lines.next();
  if (lines.words.size() != 5)
    refuse("the banner needs five words, as in %%MatrixMarket matrix coordinate real general");
  parse_choice(lines.words[1], {"matrix"});
  const bool is_array = parse_choice(lines.words[2], {"coordinate", "array"}) == "array";
  const bool is_pattern =
      parse_choice(lines.words[3], {"real", "double", "integer", "pattern"}) == "pattern" && !is_array;
  const bool is_symmetric = parse_choice(lines.words[4], {"general", "symmetric"}) == "symmetric";
  if (!lines.next()) refuse("the line of sizes is missing");
  lines.expect_words(is_array ? 2 : 3);
  const auto size = size_t(parse_count(lines.words[0], 1, kMostStates));
  if (parse_unsigned(lines.words[1]) != size)
    refuse("the matrix is not square: {} rows, but {} columns", size, lines.words[1]);
  const u64 in_array = is_symmetric ? size * (size + 1) / 2 : size * size;
  const u64 promised = is_array ? in_array : parse_unsigned(lines.words[2]);
  if (promised < size / (is_symmetric ? 2 : 1)) refuse("{} entries leave some of the {} rows empty", promised, size);
  return {is_array, is_pattern, is_symmetric, size, promised};
}

size_t read_all(Lines& lines, std::vector<Matrix::Entry>& entries) {
  const auto [is_array, is_pattern, is_symmetric, size, promised] = read_header(lines);

  Matrix::Entry next;  // an array runs down its columns
  u64 count = 0;
  for (; lines.next(); ++count) {
    if (count == promised) refuse("there are more than the {} entries that the file promises", promised);
    lines.expect_words(is_array ? 1 : 3 - size_t(is_pattern));
    const Matrix::Entry entry{is_array ? next.from : lines.index(0, size), is_array ? next.to : lines.index(1, size),
                              is_pattern ? 1 : parse_finite(lines.words.back())};
    if (entry.value != 0) entries.push_back(entry);
    if (entry.value != 0 && is_symmetric && entry.from != entry.to)
      entries.push_back({entry.to, entry.from, entry.value});
    if (++next.from == size) next = {is_symmetric ? next.to + 1 : 0, next.to + 1};
  }
  if (count < promised) refuse("the file ends after {} of its {} entries", count, promised);
  return size;
}

}  // namespace

bool is_matrix_market(std::string_view text) { return lower_case(text.substr(0, 14)) == "%%matrixmarket"; }

size_t read_matrix_market(const TextFile& file, std::vector<Matrix::Entry>& entries) {
  Lines lines(file.text);
  try {
    return read_all(lines, entries);
  } catch (const UsageError& error) {
    refuse("'{}', line {}: {}", file.name, lines.number, error.what());
  }
}

}  // namespace ergodic::markov
