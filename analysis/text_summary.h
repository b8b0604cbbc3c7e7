#pragma once

#include <string>

#include "analysis/summary.h"

namespace ergodic {

std::string to_text(const Summary& summary);
std::string to_text(const PValue& p);

/// Its chains, draws and choices.
std::string describe_sampling(const PointSummary& point);

/// The line that every result begins with.
std::string heading_text(std::string model, const std::vector<u64>& seeds, bool finished);

/// To the second digit of the error.
std::string rounded(double value, double error);
std::string with_error(double value, double error);

/// As in "size 64x64, beta 0.4".
std::string describe_parameters(const Json& parameters);

}  // namespace ergodic
