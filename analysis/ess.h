#pragma once

#include "lib/io/run_data.h"

namespace ergodic {

/// The effective sample size of the mean over chains that are already split, by Geyer's initial monotone
/// sequence (Vehtari et al. 2021, section 3.2). At most n log10 n; undefined for a constant or under three
/// draws.
double effective_sample_size(const Draws& draws);

}  // namespace ergodic
