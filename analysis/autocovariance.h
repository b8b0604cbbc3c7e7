#pragma once

#include <vector>

#include "lib/io/run_data.h"

namespace ergodic {

/// The chains' mean autocovariance, each about its own mean and with the divisor n. Lags are computed as they
/// are asked for, since few are needed when chains mix well.
class Autocovariance {
 public:
  explicit Autocovariance(const Draws& draws);

  double operator()(i64 lag);

  const std::vector<double>& chain_means() const { return means_; }

 private:
  void add_next_lags();
  void compute_all_lags();

  const Draws& draws_;
  std::vector<double> means_;
  std::vector<double> sums_;
};

}  // namespace ergodic
