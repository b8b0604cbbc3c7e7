#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/core/integers.h"

// Values as users type and read them. The parsers throw UsageError, quoting the text.
namespace ergodic {

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);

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

std::string format_bytes(double bytes);
std::string format_duration(double seconds);

}  // namespace ergodic
