#pragma once

#include <vector>

#include "lib/io/text_file.h"
#include "lib/markov/chain.h"

namespace ergodic::markov {

/// A number for each state: lines of a name and a number, or numbers alone in the order of the states. States that are
/// not named get 0.
std::vector<double> read_state_values(const TextFile& file, const Chain& chain);

/// The same, divided by their sum.
std::vector<double> read_law(const TextFile& file, const Chain& chain);

}  // namespace ergodic::markov
