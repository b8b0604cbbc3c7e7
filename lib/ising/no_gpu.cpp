#include "lib/core/error.h"
#include "lib/ising/gpu.h"

namespace ergodic::ising {
namespace {

[[noreturn]] void refuse_gpu() {
  refuse("--device gpu: this ergodic was built without CUDA; use --device cpu, or build where CMake finds nvcc");
}

}  // namespace

void select_gpu(int /*rank_on_host*/) { refuse_gpu(); }
void require_gpu_memory(double /*bytes*/) { refuse_gpu(); }
std::unique_ptr<Spins> make_gpu_spins(SpinsPlan /*plan*/) { refuse_gpu(); }  // NOLINT(performance-*): gpu.h's form

}  // namespace ergodic::ising
