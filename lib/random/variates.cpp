#include <algorithm>
#include <cmath>
#include <limits>

#include "lib/random/random.h"

namespace ergodic {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

/// Where the tail begins, and each layer's area (Marsaglia and Tsang 2000).
constexpr double kTailStart = 3.6541528853610088;
constexpr double kLayerArea = 4.92867323397465e-3;

/// Under this mean, counts are drawn by inversion.
constexpr double kSmallMean = 24;

double bell(double x) { return reproducible::exp(-x * x / 2); }

Ziggurat make_ziggurat() {
  Ziggurat layers{};
  layers.edges[0] = kLayerArea / bell(kTailStart);
  layers.edges[1] = kTailStart;
  for (size_t i = 1; i < Ziggurat::kLayers; ++i) {
    layers.heights[i] = bell(layers.edges[i]);
    const double above = layers.heights[i] + kLayerArea / layers.edges[i];
    layers.edges[i + 1] = i + 1 < Ziggurat::kLayers ? std::sqrt(-2 * reproducible::log(above)) : 0;
  }
  layers.heights.back() = 1;
  return layers;
}

template <class Ratio>
double invert(double u, double first, Ratio ratio) {
  double count = 0;
  for (double probability = first; (u -= probability) > 0 && (probability *= ratio(count)) > 1e-30;) ++count;
  return count;
}

}  // namespace

const Ziggurat kZiggurat = make_ziggurat();

double Random::normal_beyond(size_t layer, double x) {
  if (layer > 0) {
    const double height = uniform(kZiggurat.heights[layer], kZiggurat.heights[layer + 1]);
    return height < bell(x) ? x : normal();
  }
  for (;;) {
    const double beyond = exponential(kTailStart);
    if (2 * exponential() > beyond * beyond) return std::copysign(kTailStart + beyond, x);
  }
}

double Random::exponential(double rate) { return rate > 0 ? -reproducible::log(uniform()) / rate : kNaN; }

// Marsaglia and Tsang (2000), A simple method for generating gamma variables.
double Random::gamma(double shape, double scale) {
  if (!(shape > 0 && scale > 0 && shape <= std::numeric_limits<double>::max())) return kNaN;
  if (shape < 1) {
    const double larger = gamma(shape + 1, scale);
    return larger * reproducible::exp(-exponential(shape));
  }
  const double d = shape - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  for (;;) {
    const double x = normal();
    const double t = c * x;
    const double excess = t * (3 + t * (3 + t));  // (1 + t)^3 - 1
    if (t <= -1) continue;
    const double u = uniform();
    if (u < 1 - 0.0331 * x * x * x * x ||
        reproducible::log(u) < x * x / 2 + d * (reproducible::log1p(excess) - excess)) {
      return d * (1 + t) * (1 + t) * (1 + t) * scale;
    }
  }
}

double Random::beta(double a, double b) {
  if (!(a > 0 && b > 0)) return kNaN;
  const double x = gamma(a < 1 ? a + 1 : a);
  const double y = gamma(b < 1 ? b + 1 : b);
  if (a >= 1 && b >= 1) return x / (x + y);
  // Small shapes make gammas that underflow, so their factors are kept in logs.
  const double x_lacks = a < 1 ? exponential(a) : 0;
  const double y_lacks = b < 1 ? exponential(b) : 0;
  return 1 / (1 + y / x * reproducible::exp(x_lacks - y_lacks));
}

// The rank nearest the mean among uniform numbers is a beta variable, and leaves a smaller problem on one side of it
// (Devroye 1986, section X.4).
double Random::binomial(double trials, double p) {
  if (!(trials >= 0 && trials <= 0x1p53 && trials == std::floor(trials) && p >= 0 && p <= 1)) return kNaN;
  if (p > 0.5) return trials - binomial(trials, 1 - p);
  if (trials * p < kSmallMean) {
    const auto ratio = [&](double k) { return (trials - k) * p / ((k + 1) * (1 - p)); };
    return invert(uniform(), reproducible::exp(trials * reproducible::log1p(-p)), ratio);
  }
  const double rank = std::floor(trials * p);
  const double x = beta(rank, trials + 1 - rank);
  return x <= p ? rank + binomial(trials - rank, (p - x) / (1 - x)) : binomial(rank - 1, p / x);
}

// Likewise, by the time of an arrival.
double Random::poisson(double mean) {
  if (!(mean >= 0)) return kNaN;
  if (mean > 0x1p52) return std::isinf(mean) ? mean : std::round(normal(mean, std::sqrt(mean)));
  if (mean < kSmallMean) return invert(uniform(), reproducible::exp(-mean), [&](double k) { return mean / (k + 1); });
  const double rank = std::floor(mean);
  const double time = gamma(rank);
  return time <= mean ? rank + poisson(mean - time) : binomial(rank - 1, mean / time);
}

}  // namespace ergodic
