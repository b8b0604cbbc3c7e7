#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/core/integers.h"

// Values as users type and read them. The parsers throw UsageError, quoting the text.
namespace ergodic {

std::string lower_case(std::string_view text);
inline std::string_view trim(std::string_view text) {
  const auto is_space = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// Equal but for letter case.
bool are_alike(std::string_view a, std::string_view b);

/// Whether the text is one of these lower-case words, in any letter case.
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words);

/// The trimmed pieces between separators.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Any floating-point number, NaN and infinity too; nothing if the text is not one.
std::optional<double> to_number(std::string_view text);

double parse_finite(std::string_view text);

/// A whole number, in digits or as in 1e6.
u64 parse_unsigned(std::string_view text);
i64 parse_count(std::string_view text, i64 least, i64 most);

/// Seconds, from 90, 90s, 20m, 4h or 2d.
double parse_duration(std::string_view text);

/// A comma list of numbers and of ranges FIRST:LAST:COUNT.
std::vector<double> parse_scan(std::string_view text);

/// The one of `names` that the text spells, in any letter case.
std::string parse_choice(std::string_view text, const std::vector<std::string>& names);

bool parse_yes_or_no(std::string_view text);
std::string parse_path(std::string_view text);

inline auto count_between(i64 least, i64 most) {
  return [=](std::string_view text) { return parse_count(text, least, most); };
}

inline auto one_of(std::vector<std::string> names) {
  return [names = std::move(names)](std::string_view text) { return parse_choice(text, names); };
}

inline std::string as_text(std::string_view text) { return std::string(trim(text)); }

/// The first few of many items, joined by commas.
std::string format_list(const std::vector<std::string>& items, size_t most = 8);

std::string format_bytes(double bytes);
std::string format_duration(double seconds);

}  // namespace ergodic
