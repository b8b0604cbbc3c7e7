#pragma once

#include <string>
#include <vector>

namespace ergodic::testing {

/// Gives the text to every parser of ours, and works on what they accept. Returns how many did; they may throw only
/// UsageError, which this catches.
int read_in_every_way(const std::string& text);

/// Some that the parsers accept, to start from.
std::vector<std::string> sample_texts();

}  // namespace ergodic::testing
