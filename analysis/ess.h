#pragma once

#include "analysis/autocovariance.h"

// Both are for chains that are already split, and follow Vehtari et al. (2021), section 3.
namespace ergodic {

/// The effective sample size of the mean, by Geyer's initial monotone sequence. At most `largest_effective_size`;
/// undefined for a constant or under three draws.
double effective_sample_size(Autocovariance& covariance);

inline double effective_sample_size(Series series) {
  Autocovariance covariance(std::move(series));
  return effective_sample_size(covariance);
}

/// n log10 n, which keeps the estimate steady for antithetic chains.
double largest_effective_size(double draws);

/// The potential scale reduction, R-hat.
double scale_reduction(Autocovariance& covariance);

}  // namespace ergodic
