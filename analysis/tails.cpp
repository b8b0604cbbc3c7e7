#include "analysis/tails.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "analysis/moments.h"
#include "lib/core/integers.h"
#include "lib/core/math.h"

namespace ergodic {
namespace {

constexpr size_t kLeastTail = 20;
constexpr size_t kGridPoints = 32;

/// The mean of log(1 + theta x) for each theta. Products spare nearly all logarithms.
std::array<double, kGridPoints> mean_logs(std::span<const double> excesses,
                                          const std::array<double, kGridPoints>& thetas) {
  std::array<double, kGridPoints> products{};
  std::array<double, kGridPoints> exponents{};
  products.fill(1);
  const size_t at_once = thetas.front() * excesses.back() < 1e8 ? 32 : 1;
  for (size_t first = 0; first < excesses.size(); first += at_once) {
    for (const double x : excesses.subspan(first, std::min(at_once, excesses.size() - first))) {
      for (size_t j = 0; j < kGridPoints; ++j) products[j] *= 1 + thetas[j] * x;
    }
    for (size_t j = 0; j < kGridPoints; ++j) {
      int exponent = 0;
      products[j] = std::frexp(products[j], &exponent);
      exponents[j] += exponent;
    }
  }
  reproducible::log(products, products.data());
  for (size_t j = 0; j < kGridPoints; ++j)
    products[j] = (products[j] + std::numbers::ln2 * exponents[j]) / double(excesses.size());
  return products;
}

/// Averages over a grid of theta = k / sigma, by the profile likelihood.
double fit_shape(std::vector<double>& excesses) {
  const double quartile = excesses[excesses.size() / 4];
  const auto distinct =
      std::ranges::count_if(std::span(excesses).subspan(1), [](const double& x) { return x != (&x)[-1]; });
  if (!(quartile > 0) || distinct < 10) return kUndefined;
  for (double& excess : excesses) excess /= quartile;
  std::array<double, kGridPoints> thetas{};
  for (size_t j = 0; j < kGridPoints; ++j)
    thetas[j] = (std::sqrt(kGridPoints / (double(j) + 0.5)) - 1) / 3 - 1 / excesses.back();
  const auto shapes = mean_logs(excesses, thetas);
  const auto count = double(excesses.size());
  std::array<double, kGridPoints> weights{};
  for (size_t j = 0; j < kGridPoints; ++j) weights[j] = shapes[j] == 0 ? 1 : thetas[j] / shapes[j];
  reproducible::log(weights, weights.data());
  for (size_t j = 0; j < kGridPoints; ++j) weights[j] = count * (weights[j] - shapes[j]);
  const double best = std::ranges::max(weights);
  for (double& weight : weights) weight -= best;
  reproducible::exp(weights, weights.data());
  double total = 0;
  double shape = 0;
  for (size_t j = 0; j < kGridPoints; ++j) {
    total += weights[j];
    shape += weights[j] * shapes[j];
  }
  return shape / total;
}

}  // namespace

Tails::Tails(std::span<const double> ascending) : count_(double(ascending.size())) {
  const auto longest = size_t(std::min(count_ / 5, 100 * std::sqrt(count_))) + 1;
  ends_.assign(ascending.begin(), ascending.begin() + i64(longest));
  ends_.insert(ends_.end(), ascending.end() - i64(longest), ascending.end());
}

double Tails::pareto_shape(double effective_size) const {
  const auto& ascending = ends_;
  const size_t tail = std::min(ends_.size() / 2 - 1, size_t(3 * count_ / std::sqrt(std::fmin(effective_size, count_))));
  if (tail < kLeastTail) return kUndefined;
  std::vector<double> upper(tail);
  std::vector<double> lower(tail);
  for (size_t i = 0; i < tail; ++i) {
    upper[i] = ascending[ascending.size() - tail + i] - ascending[ascending.size() - tail - 1];
    lower[i] = ascending[tail] - ascending[tail - 1 - i];
  }
  return std::fmax(fit_shape(upper), fit_shape(lower));
}

}  // namespace ergodic
