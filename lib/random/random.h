#pragma once

#include "lib/random/word.h"

namespace ergodic {

/// Variates from the stream at one address, for code that needs them one at a time.
class Random {
 public:
  Random(Key key, i64 step, u64 place = 0) : stream_(key, u64(step), place) {}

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
