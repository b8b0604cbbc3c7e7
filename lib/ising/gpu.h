#pragma once

#include <memory>

#include "lib/ising/spins.h"

// gpu.cu in a build with CUDA, and no_gpu.cpp in one without. Each throws UsageError if it cannot serve.
namespace ergodic::ising {

/// Gives each rank of a host its own card, as far as there are cards.
void select_gpu(int rank_on_host);

void require_gpu_memory(double bytes);

std::unique_ptr<Spins> make_gpu_spins(SpinsPlan plan);

}  // namespace ergodic::ising
