#pragma once

#include <span>

#include "lib/io/run_data.h"

// The decisions that a run takes from its draws. They are asked at draw counts fixed in advance, never by the
// clock.
namespace ergodic {

/// Ends a point's warm-up. All that it remembers of a point lies in `memory`, which starts as zeros and is
/// checkpointed.
class WarmupRule {
 public:
  virtual ~WarmupRule() = default;

  virtual i64 memory_size(i64 chains, i64 variables) const = 0;

  /// The first count of warm-up draws after this one at which to ask `is_over`.
  virtual i64 next_check(i64 draws) const = 0;

  /// Sees warm-up draws from number `first` on. No block passes a check.
  virtual void observe(std::span<double> memory, i64 first, const DrawBlock& block) const = 0;

  virtual bool is_over(std::span<double> memory, i64 draws, i64 variables) const = 0;
};

/// Ends a point before it has all its draws.
class StopRule {
 public:
  virtual ~StopRule() = default;

  /// The first count of draws after this one at which to ask `is_met`.
  virtual i64 next_check(i64 draws) const = 0;

  virtual bool is_met(const RunData& run, size_t point) const = 0;
};

}  // namespace ergodic
