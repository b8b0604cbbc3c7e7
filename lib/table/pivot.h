#pragma once

#include <span>
#include <vector>

#include "lib/random/random.h"
#include "lib/table/statistic.h"

namespace ergodic::table {

/// The Metropolis chain on a fiber (Diaconis and Sturmfels 1998). It proposes to add to and take from the cells of a
/// loop in turn. Rectangles reach every table if there is no structural zero; otherwise longer loops are needed too
/// (Aoki and Takemura 2005). No proposal depends on the counts, so all are symmetric.
class Pivots {
 public:
  explicit Pivots(const Fiber& fiber);

  /// Makes one proposal. True if it changed the counts.
  bool step(std::span<i64> counts, Random& random, std::vector<u32>& loop) const;

  /// The parts of a step. It returns the amount to add to the loop's first cell, or 0 for no move.
  i64 propose(Random& random, std::vector<u32>& loop) const;
  double log_ratio(std::span<const i64> counts, std::span<const u32> loop, i64 amount) const;
  static void apply(std::span<i64> counts, std::span<const u32> loop, i64 amount);

 private:
  /// The open cells of a row or a column, and the columns or rows that they lead to.
  struct Link {
    u32 cell = 0;
    u32 line = 0;
  };

  struct Start {
    u32 block = 0;
    u32 row = 0;
    u32 column = 0;
  };

  void pick_rectangle(const Start& start, Random& random, std::vector<u32>& loop) const;
  void walk_loop(const Start& start, Random& random, std::vector<u32>& loop) const;
  const Fiber& fiber_;
  Statistic log_weight_;
  std::vector<Start> starts_;  // one for each open cell
  std::vector<double> inverse_fitted_;
  std::vector<std::vector<std::vector<Link>>> links_;  // by block and line, rows first, if it is not complete
};

}  // namespace ergodic::table
