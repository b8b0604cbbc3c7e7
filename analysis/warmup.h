#pragma once

#include "lib/run/rules.h"

namespace ergodic {

/// Checks after 32, 64, 128, ... draws, and looks at the later half as 16 batch means per chain. Warm-up is
/// over when, for every variable, successive batches are no longer much alike and the chains do not drift
/// together. That takes some tens of autocorrelation times.
class BatchMeansWarmup final : public WarmupRule {
 public:
  static constexpr i64 kMostDraws = 1 << 15;

  i64 memory_size(i64 chains, i64 variables) const override;
  i64 next_check(i64 draws) const override;
  void observe(std::span<double> memory, i64 first, const DrawBlock& block) const override;
  bool is_over(std::span<double> memory, i64 draws, i64 variables) const override;
};

}  // namespace ergodic
