#pragma once

#include "analysis/summary.h"

// The parts of a summary that answer Questions.
namespace ergodic {

/// For each variable, whether --select names it: by its name, by that of its array, or by a pattern with *.
std::vector<bool> selected_variables(const RunInfo& run, const Questions& questions);

/// The variables that --derive and --p-value use. Refuses faults in those options.
std::vector<bool> used_variables(const RunInfo& run, const Questions& questions);

/// Adds the functions of means, with jackknife errors, and the p-values.
void add_answers(const Questions& questions, PointSummary& point);

}  // namespace ergodic
