#include "analysis/moments.h"

#include <array>
#include <numeric>

#include <cmath>
#include "lib/core/simd.h"

namespace ergodic {
namespace {

/// In a fixed number of partial sums, so that vectors of any width give the same bits.
template <int kPower>
double sum_of(std::span<const double> values, double centre, double factor) {
  std::array<double, 16> sums{};
  const auto term = [=](double value) {
    const double x = (value - centre) * factor;
    return std::array{x, x * x, x * x * x, (x * x) * (x * x)}[kPower - 1];
  };
  const size_t whole = values.size() / sums.size() * sums.size();
  with_best_instructions([&](auto /*has_bit_instructions*/) ERGODIC_INLINED {
    auto lanes = sums;
    for (size_t first = 0; first < whole; first += lanes.size()) {
#pragma omp simd
      for (size_t i = 0; i < lanes.size(); ++i) lanes[i] += term(values[first + i]);
    }
    sums = lanes;
  });
  for (const double value : values.subspan(whole)) sums[0] += term(value);
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace

double sum_of_powers(std::span<const double> values, double centre, int power, double unit) {
  return std::array{sum_of<1>, sum_of<2>, sum_of<3>, sum_of<4>}.at(power - 1)(values, centre, 1 / unit);
}

double mean_of(std::span<const double> values) {
  return values.empty() ? kUndefined
                        : values.front() + sum_of_powers(values, values.front(), 1) / double(values.size());
}

double error_between(std::span<const double> means, std::span<const double> weights, double mean) {
  double squares = 0;
  for (size_t i = 0; i < means.size(); ++i) squares += weights[i] * (means[i] - mean) * (means[i] - mean);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  return means.size() > 3 ? std::sqrt(squares / (total * double(means.size() - 3))) : kUndefined;
}

}  // namespace ergodic
