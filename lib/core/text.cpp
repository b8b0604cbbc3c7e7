#include "lib/core/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "lib/core/error.h"

namespace ergodic {
namespace {

constexpr i64 kLongestRange = 10'000;

template <class Real>
std::optional<Real> to_real(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Real value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

char lower_letter(char letter) { return letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter; }

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lower_letter);
  return lower;
}

bool are_alike(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_letter, lower_letter);
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return are_alike(word, text); });
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const size_t end = text.find(separator);
    pieces.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::optional<double> to_number(std::string_view text) { return to_real<double>(text); }

double parse_finite(std::string_view text) {
  const auto value = to_number(text);
  if (!value || !std::isfinite(*value)) refuse("'{}' is not a finite number", text);
  return *value + 0.0;  // -0 and 0 are one setting
}

u64 parse_unsigned(std::string_view text) {
  static_assert(std::numeric_limits<long double>::digits >= 64, "every u64 must be read exactly");
  const auto value = to_real<long double>(text);
  if (!value || *value != std::floor(*value)) refuse("'{}' is not a whole number", text);
  if (*value < 0) refuse("{} is negative", text);
  if (*value >= 0x1p64L) refuse("{} is too large", text);
  return u64(*value);
}

i64 parse_count(std::string_view text, i64 least, i64 most) {
  const u64 value = parse_unsigned(text);
  if (value < u64(least)) refuse("{} is too small; the least is {}", text, least);
  if (value > u64(most)) refuse("{} is too large; the limit is {}", text, most);
  return i64(value);
}

double parse_duration(std::string_view text) {
  constexpr std::array<double, 4> kSeconds = {1, 60, 3600, 86400};
  std::string number = lower_case(trim(text));
  const size_t unit = number.empty() ? std::string::npos : std::string_view("smhd").find(number.back());
  if (unit != std::string::npos) number.pop_back();
  const auto value = to_number(number);
  if (!value || !std::isfinite(*value) || *value < 0) refuse("'{}' is not a time such as 90s, 20m or 4h", text);
  return *value * (unit == std::string::npos ? 1 : kSeconds.at(unit));
}

std::vector<double> parse_scan(std::string_view text) {
  if (text.starts_with("0,") && text.size() > 2 && text.find_first_not_of("0123456789", 2) == std::string_view::npos) {
    refuse("'{0}' looks like a decimal comma; write 0.{1}, or 0.0,{1} for the two numbers", text, text.substr(2));
  }
  std::vector<double> values;
  for (const auto item : split(text, ',')) {
    const auto parts = split(item, ':');
    if (parts.size() == 1) {
      values.push_back(parse_finite(item));
      continue;
    }
    if (parts.size() != 3) refuse("'{}' is not a range FIRST:LAST:COUNT", item);
    const double first = parse_finite(parts[0]);
    const double last = parse_finite(parts[1]);
    const i64 gaps = parse_count(parts[2], 2, kLongestRange) - 1;
    values.push_back(first);
    for (i64 i = 1; i < gaps; ++i) {
      // Rounded, so that 0.40:0.48:9 holds the 0.41 that one would type.
      const double value = (first * double(gaps - i) + last * double(i)) / double(gaps);
      values.push_back(parse_finite(fmt::format("{:.14g}", value)));
    }
    values.push_back(last);
  }
  return values;
}

std::string parse_choice(std::string_view text, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, lower_case(trim(text)));
  if (found == names.end()) refuse("'{}' is not one of {}", text, fmt::join(names, ", "));
  return *found;
}

bool parse_yes_or_no(std::string_view text) {
  return is_one_of(parse_choice(text, {"true", "false", "yes", "no", "1", "0"}), {"true", "yes", "1"});
}

std::string parse_path(std::string_view text) {
  if (text.empty()) refuse("the file name is empty");
  return std::string(text);
}

std::string format_list(const std::vector<std::string>& items, size_t most) {
  if (items.size() <= most) return fmt::format("{}", fmt::join(items, ", "));
  return fmt::format("{} and {} more", fmt::join(items.begin(), items.begin() + i64(most), ", "), items.size() - most);
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits = {"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, kUnits.at(unit));
}

std::string format_duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.1f} s", seconds);
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  if (seconds < 172800) return fmt::format("{:.1f} h", seconds / 3600);
  return fmt::format("{:.3g} days", seconds / 86400);
}

}  // namespace ergodic
