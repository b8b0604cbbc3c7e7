#pragma once

#include "lib/core/math.h"
#include "lib/random/word.h"

namespace ergodic {

/// Variates from the stream at one address, for code that needs them one at a time.
class Random {
 public:
  Random(Key key, i64 step, u64 place = 0) : stream_(key, u64(step), place) {}

  u32 bits() { return stream_.next(); }

  /// Strictly between 0 and 1.
  double uniform() {
    const u64 high = bits();
    return (double(high << 20 | bits() >> 12) + 0.5) * 0x1p-52;
  }

  /// True with probability exp(log_ratio), or 1. Bounds on the exponential spare most calls of it.
  bool accepts(double log_ratio) {
    if (log_ratio >= 0) return true;
    const double u = uniform();
    const double x = -log_ratio;
    if (u * (1 + x * (1 + x * (0.5 + x * (1.0 / 6 + x * (1.0 / 24))))) >= 1) return false;
    return u < 1 - x * (1 - x * (0.5 - x * (1.0 / 6))) || u < reproducible::exp(log_ratio);
  }

  bool coin() { return stream_.next() >> 31 != 0; }

  bool bernoulli(Probability probability) {
    const u32 high = stream_.next();
    return high != probability >> 32 ? high < probability >> 32 : stream_.next() < u32(probability);
  }

  /// Uniform on 0 ... count - 1, without bias (Lemire 2019).
  u32 below(u32 count) {
    for (;;) {
      const u64 product = u64(stream_.next()) * count;
      if (u32(product) >= count || u32(product) >= -count % count) return u32(product >> 32);
    }
  }

 private:
  scalar::Stream stream_;
};

}  // namespace ergodic
