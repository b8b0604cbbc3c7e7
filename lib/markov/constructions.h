#pragma once

#include <span>

#include "lib/markov/chain.h"

// Chains with a given stationary law.
namespace ergodic::markov {

Matrix metropolis_hastings(const Matrix& proposal, std::span<const double> law);

/// P_ij = d C_ij sqrt(pi_j / pi_i) for a symmetric C, with the rest on the diagonal. `d` is the largest that leaves no
/// rest negative; if that chain is periodic, 0.99 of it.
Matrix square_root_chain(const Chain& graph, std::span<const double> law, double& d);

}  // namespace ergodic::markov
