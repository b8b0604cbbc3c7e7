#pragma once

#include <limits>
#include <span>

namespace ergodic {

/// Marks a figure that does not exist.
inline constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

/// Summed about the first value, so that an offset costs no precision and a constant comes out exactly.
inline double mean_of(std::span<const double> values) {
  if (values.empty()) return kUndefined;
  double sum = 0;
  for (const double value : values) sum += value - values.front();
  return values.front() + sum / double(values.size());
}

/// With the divisor n - 1.
inline double variance_of(std::span<const double> values) {
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return values.size() < 2 ? kUndefined : sum / double(values.size() - 1);
}

}  // namespace ergodic
