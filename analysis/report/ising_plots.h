#pragma once

#include "analysis/report/plot.h"
#include "analysis/summary.h"

// What the plot of one estimate against beta gains in an Ising scan.
namespace ergodic::report {

/// The curves that have these `others` for their parameters but beta.
void add_reweighted(Plot& plot, const Summary& summary, const Json& others, const std::string& name,
                    const char* colour);

/// Kaufman's solution for a point's lattice, over the range of the betas.
void add_exact(Plot& plot, const Json& parameters, const std::string& name, const Numbers& betas);

void add_crossings(Plot& plot, const Summary& summary);

}  // namespace ergodic::report
