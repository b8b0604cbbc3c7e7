#pragma once

#include <array>

#include "lib/core/math.h"
#include "lib/random/word.h"

namespace ergodic {

/// Layers of equal area under the normal density.
struct Ziggurat {
  static constexpr size_t kLayers = 256;

  std::array<double, kLayers + 1> edges;
  std::array<double, kLayers + 1> heights;
};

extern const Ziggurat kZiggurat;

/// Variates from the stream at one address, for code that needs them one at a time. They have the same bits on every
/// machine. Parameters outside a law's range give NaN.
class Random {
 public:
  Random(Key key, i64 step, u64 place = 0) : stream_(key, u64(step), place) {}

  u32 bits() { return stream_.next(); }
  bool coin() { return bits() >> 31 != 0; }

  /// Uniform on 0 ... count - 1, without bias (Lemire 2019).
  u32 below(u32 count) {
    for (;;) {
      const u64 product = u64(bits()) * count;
      if (u32(product) >= count || u32(product) >= -count % count) return u32(product >> 32);
    }
  }

  /// Strictly between 0 and 1.
  double uniform() { return (double(i64(wide_bits() >> 12)) + 0.5) * 0x1p-52; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  bool bernoulli(double probability) { return uniform() < probability; }

  /// The same, exact to 64 binary digits.
  bool chance(Probability probability) {
    const u32 high = bits();
    return high != probability >> 32 ? high < probability >> 32 : bits() < u32(probability);
  }

  /// The Metropolis rule: true with probability exp(log_ratio), or 1. Bounds on the exponential spare most calls of it.
  bool accepts(double log_ratio) {
    if (log_ratio >= 0) return true;
    const double u = uniform();
    const double x = -log_ratio;
    if (u * (1 + x * (1 + x * (0.5 + x * (1.0 / 6 + x * (1.0 / 24))))) >= 1) return false;
    return u < 1 - x * (1 - x * (0.5 - x * (1.0 / 6))) || u < reproducible::exp(log_ratio);
  }

  double normal() {
    const u64 word = wide_bits();
    const size_t layer = word % Ziggurat::kLayers;
    const double x = (double(i64(word) >> 12) + 0.5) * 0x1p-51 * kZiggurat.edges[layer];
    if (x < kZiggurat.edges[layer + 1] && -x < kZiggurat.edges[layer + 1]) [[likely]]
      return x;
    Random copy = *this;  // so that a caller's generator can stay in registers
    const double result = copy.normal_beyond(layer, x);
    *this = copy;
    return result;
  }

  double normal(double mean, double sd) { return mean + sd * normal(); }
  double exponential(double rate = 1);
  double gamma(double shape, double scale = 1);
  double beta(double a, double b);
  double binomial(double trials, double p);
  double poisson(double mean);

 private:
  u64 wide_bits() {
    const u64 high = bits();
    return high << 32 | bits();
  }

  double normal_beyond(size_t layer, double x);

  scalar::Stream stream_;
};

}  // namespace ergodic
