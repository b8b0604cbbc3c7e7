#pragma once

#include <span>
#include <vector>

#include "lib/run/model.h"
#include "lib/run/rules.h"

namespace ergodic {

/// Rank 0's account of a run: which steps each point takes next, and what becomes of their draws.
class Schedule {
 public:
  struct Pace {
    i64 thin = 1;
    double step_time = 1;  ///< of all chains
    i64 least_warmup = 0;
    i64 rungs = 1;  ///< as in Division
  };

  /// `stop` may be null.
  Schedule(RunStore& store, std::vector<Pace> paces, const WarmupRule& warmup, const StopRule* stop);

  /// What the warm-up rule remembers, for checkpoints.
  std::span<std::byte> memory() { return std::as_writable_bytes(std::span(memory_)); }

  /// Decides anew which points are finished, since a resumed run may have other limits.
  void review();

  bool is_finished() const;

  /// Stretches that take about `time` in all, in the units of `step_time`, and stop at each point's next
  /// decision.
  std::vector<Stretch> next(double time) const;

  /// Takes the points in their order.
  void record(size_t point, const Stretch& stretch, const DrawBlock& block);

  double time_of(const std::vector<Stretch>& stretches) const;

  /// The least that remains, if no stop rule is met.
  double time_left() const;

 private:
  std::span<double> memory_of(size_t point);
  bool keeps_draws(size_t point) const { return store_.progress[point].draws < store_.info.most_kept; }
  i64 next_decision(size_t point) const;
  Range ladder_of(size_t point) const;
  bool is_done(size_t point) const;
  void review(Range ladder);

  RunStore& store_;
  std::vector<Pace> paces_;
  const WarmupRule& warmup_;
  const StopRule* stop_;
  std::vector<double> memory_;
};

}  // namespace ergodic
