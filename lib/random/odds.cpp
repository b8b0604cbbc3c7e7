#include "lib/random/odds.h"

#include <cmath>

#include "lib/core/math.h"

namespace ergodic {

Probability to_probability(double value) { return value >= 1 ? ~Probability{0} : Probability(std::ldexp(value, 64)); }

Probability logistic(double x) {
  const Probability smaller = to_probability(1 / (1 + reproducible::exp(std::abs(x))));
  return x > 0 ? ~smaller : smaller;
}

Odds::Odds(Probability probability) {
  const auto digit = [&](int j) { return u32(probability >> (63 - j)) & 1; };
  first = -digit(0);
  for (int j = 0; j < kLevels; ++j) change[j] = -(digit(j) ^ (j + 1 < kLevels ? digit(j + 1) : 0));
  for (int j = 0; kLevels + j < 64; ++j) tail[j / 32] |= digit(kLevels + j) << (j % 32);
}

}  // namespace ergodic
