#pragma once

#include <optional>
#include <string>

#include "lib/markov/matrix_file.h"

namespace ergodic::markov {

/// Checks that the rows sum to 1, and rescales those that miss it by rounding. Returns a note if any did.
std::optional<std::string> make_stochastic(Chain& chain, const std::string& file_name, const Reading& reading);

}  // namespace ergodic::markov
