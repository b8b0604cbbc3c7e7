#pragma once

#include "analysis/summary.h"

namespace ergodic {

/// Reports what `simulate --drift` found (lib/density/drift.h), which a run stores with its choices.
void add_drift(const Questions& questions, Summary& summary);

}  // namespace ergodic
