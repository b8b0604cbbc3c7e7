#pragma once

#include "lib/core/integers.h"

namespace ergodic {

/// Steps to take. A draw follows each step that brings the count of steps to `phase`, modulo `thin`.
struct Stretch {
  Range steps;
  i64 thin = 1;
  i64 phase = 0;
  bool is_warmup = false;
  bool keeps_draws = true;  ///< if not, the block of draws is empty, and only tallies count

  i64 first_draw() const { return steps.first + thin - (steps.first + thin - phase) % thin; }
  i64 draws() const { return (steps.last + thin - first_draw()) / thin; }

  /// The count of steps at one of this stretch's draws.
  i64 step_of(i64 draw) const { return first_draw() + draw * thin; }

  /// Calls `advance(Range)` and `observe(draw)` in their order.
  template <class Advance, class Observe>
  void walk(Advance advance, Observe observe) const {
    i64 step = steps.first;
    for (i64 draw = 0, next = first_draw(); next <= steps.last; ++draw, step = next, next += thin) {
      advance(Range{step, next});
      observe(draw);
    }
    if (step < steps.last) advance(Range{step, steps.last});
  }
};

}  // namespace ergodic
