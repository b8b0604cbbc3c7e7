#pragma once

#include <vector>

#include "analysis/series.h"

namespace ergodic {

/// The chains' mean autocovariance, each about its own mean and with the divisor n. Lags are computed as they
/// are asked for, since few are needed when chains mix well.
class Autocovariance {
 public:
  /// Finds the means, and so many lags.
  explicit Autocovariance(Series series, i64 first_lags = kLagsAtOnce);

  double operator()(i64 lag) {
    while (lag >= std::ssize(sums_)) find_more_lags();
    return sums_[lag] / double(series_.chains * series_.length);
  }

  i64 known_lags() const { return std::ssize(sums_); }
  const Series& series() const { return series_; }
  const std::vector<double>& chain_means() const { return means_; }

 private:
  static constexpr i64 kLagsAtOnce = 16;

  void find_more_lags();
  void add_products(i64 lags);
  void transform_blocks(i64 lags);

  Series series_;
  std::vector<double> means_;
  std::vector<double> sums_;
};

}  // namespace ergodic
