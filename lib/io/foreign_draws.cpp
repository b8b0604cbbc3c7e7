#include "lib/io/foreign_draws.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ergodic {

std::string describe_gaps(std::span<const double> numbers) {
  double step = HUGE_VAL;
  for (size_t i = 1; i < numbers.size(); ++i) step = std::min(step, numbers[i] - numbers[i - 1]);
  const auto is_gap = [&](double before, double after) { return after - before > step + 1e-6 * std::abs(step); };
  const auto first = std::ranges::adjacent_find(numbers, is_gap);
  if (first == numbers.end()) return "";
  i64 gaps = 0;
  for (size_t i = 1; i < numbers.size(); ++i) gaps += i64(is_gap(numbers[i - 1], numbers[i]));
  return fmt::format("the draw numbers have {} gap{}, first from {} to {}; the draws are taken as consecutive", gaps,
                     gaps == 1 ? "" : "s", first[0], first[1]);
}

}  // namespace ergodic
