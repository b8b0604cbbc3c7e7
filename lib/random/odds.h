#pragma once

#include <array>

#include "lib/core/integers.h"

namespace ergodic {

/// A probability, in units of 2^-64.
using Probability = u64;

Probability to_probability(double value);

/// 1 / (1 + exp(-x)), as precise near 1 as near 0.
Probability logistic(double x);

/// Random words that every call of `bernoulli` stacks before it turns to single bits. Changing it changes the
/// draws.
inline constexpr int kLevels = 8;

/// The binary digits of a probability, laid out for `bernoulli` (bernoulli-inl.h).
struct Odds {
  Odds() = default;
  explicit Odds(Probability probability);

  u32 first = 0;                      ///< digit 0, in every bit
  std::array<u32, kLevels> change{};  ///< digit j xor digit j + 1, in every bit; the last is digit j alone
  std::array<u32, 2> tail{};          ///< the remaining digits, from bit 0 up
};

inline Odds fair_odds() { return Odds(Probability{1} << 63); }

}  // namespace ergodic
