#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/table/fiber.h"

namespace ergodic::table {

/// A test statistic on a fiber, as a sum of one term per cell. The terms are never negative and free of cancellation,
/// so the sum is right to a few units in its last place at any counts, and ties can be told.
class Statistic {
 public:
  enum Kind { kPearson, kG2, kFisher };

  static Kind kind_of(const std::string& name);

  Statistic(const Fiber& fiber, Kind kind);

  /// Tabulates the terms of likely counts, for sampling.
  void tabulate();

  /// For kFisher, minus the logarithm of the cell's weight.
  double term(size_t cell, i64 count) const {
    const Window& window = windows_[cell];
    const auto place = u64(count - window.first);
    return place < window.size ? terms_[window.offset + place] : compute(cell, count);
  }

  /// The tabulated terms of a cell, from the count `first` on.
  std::span<const double> tabulated(size_t cell, i64& first) const {
    first = windows_[cell].first;
    return std::span(terms_).subspan(windows_[cell].offset, windows_[cell].size);
  }

  double sum_for(std::span<const i64> counts) const {
    double sum = 0;
    for (size_t cell = 0; cell < counts.size(); ++cell) sum += term(cell, counts[cell]);
    return sum;
  }

  double observed() const { return observed_; }

  /// Sums from here up are at least as extreme as the observed one.
  double threshold() const { return threshold_; }

  /// What users know for a sum: X2, G2, or minus the logarithm of the table's probability.
  double value_of(double sum) const { return sum + offset_; }

 private:
  struct Window {
    i64 first = 0;
    u64 size = 0;
    size_t offset = 0;
  };

  [[gnu::pure]] double compute(size_t cell, i64 count) const;

  const Fiber& fiber_;
  Kind kind_;
  std::vector<Window> windows_;
  std::vector<double> terms_;
  double observed_ = 0;
  double threshold_ = 0;
  double offset_ = 0;
};

}  // namespace ergodic::table
