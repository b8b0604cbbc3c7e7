#pragma once

#include <optional>
#include <vector>

#include "lib/markov/chain.h"

namespace ergodic::markov {

/// The stationary law of an irreducible chain; nothing if it does not settle within so many sweeps.
///
/// Gauss-Seidel sweeps, damped against periodicity, go on from two unlike starts until they agree to 1e-12 in every
/// state. Parts that are weakly joined would each settle alone, and keep the starts apart.
std::optional<std::vector<double>> iterate(const Matrix& matrix, i64 most_sweeps);

}  // namespace ergodic::markov
