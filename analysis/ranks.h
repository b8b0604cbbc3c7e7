#pragma once

#include <vector>

#include "analysis/series.h"
#include "analysis/sorted_draws.h"

namespace ergodic {

/// The ranks of the draws, and of their distances from a centre; equal ones share their mean rank (Vehtari et al. 2021,
/// sections 4.1 and 4.2).
class Ranking {
 public:
  /// `sorted` lacks the middle draws.
  Ranking(const SortedDraws& sorted, i64 chains, i64 length, double centre);

  /// The normal scores of the split chains.
  Series scores() const { return scores_of(&Ranks::plain); }
  Series folded_scores() const { return scores_of(&Ranks::folded); }

 private:
  /// Twice the rank, so that it is whole.
  struct Ranks {
    u32 plain = 0;
    u32 folded = 0;
  };

  Series scores_of(u32 Ranks::*kind) const;

  i64 chains_;
  i64 length_;
  size_t count_;
  std::vector<Ranks> ranks_;
};

}  // namespace ergodic
