#pragma once

#include "analysis/model_analysis.h"

namespace ergodic::ising {

ModelAnalysis model_analysis();

}  // namespace ergodic::ising
