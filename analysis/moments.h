#pragma once

#include <limits>
#include <span>

namespace ergodic {

/// Marks a figure that does not exist.
inline constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

/// Summed about the first value, so that an offset costs no precision and a constant comes out exactly.
double mean_of(std::span<const double> values);

/// The sum of ((x - centre) / unit)^power, for a power from 1 to 4.
double sum_of_powers(std::span<const double> values, double centre, int power, double unit = 1);

/// With the divisor n - 1.
inline double variance_of(std::span<const double> values) {
  return values.size() < 2 ? kUndefined : sum_of_powers(values, mean_of(values), 2) / double(values.size() - 1);
}

/// The error of a weighted mean of independent means, widened as Student's t is.
double error_between(std::span<const double> means, std::span<const double> weights, double mean);

}  // namespace ergodic
