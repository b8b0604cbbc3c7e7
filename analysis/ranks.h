#pragma once

#include <span>
#include <vector>

#include "lib/io/run_data.h"

namespace ergodic {

/// Finite values in ascending order.
class SortedValues {
 public:
  explicit SortedValues(std::vector<double> values);

  /// Hyndman and Fan's type 7, R's default.
  double quantile(double probability) const;
  std::span<const double> values() const { return values_; }

 private:
  std::vector<double> values_;
};

/// Draws replaced by normal scores of their average ranks (Vehtari et al. 2021, sections 4.1 and 4.2). One sort
/// serves both kinds.
class Ranking {
 public:
  explicit Ranking(const Draws& draws);

  Draws scores() const;

  /// Those of the distances from `centre`.
  Draws folded_scores(double centre) const;

 private:
  /// A run of equal values in `order_`.
  struct Tie {
    double value = 0;
    Range places;
  };

  Draws scores_of(std::span<const Tie> ascending) const;

  i64 chains_;
  i64 length_;
  std::vector<u64> order_;
  std::vector<Tie> ties_;
};

}  // namespace ergodic
