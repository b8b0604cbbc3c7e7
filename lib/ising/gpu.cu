#include <cuda_runtime.h>

#include "lib/core/text.h"
#include "lib/core/usage_error.h"
#include "lib/ising/device_spins.h"
#include "lib/ising/gpu.h"

namespace ergodic::ising {
namespace {

constexpr int kThreads = 128;
constexpr i64 kMostGridRows = 65535;

// Messages are joined by hand, since nvcc cannot compile fmt 9.
std::string reason(cudaError_t status) { return cudaGetErrorString(status); }

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error("the GPU failed: " + reason(status));
}

template <class Task>
__global__ void __launch_bounds__(kThreads)
    run_items(const __grid_constant__ Scene scene, i64 first_batch, const __grid_constant__ Task task) {
  const u64 item = u64(blockIdx.x) * kThreads + threadIdx.x;
  if (item < task.items()) task(scene, first_batch + blockIdx.y, item);
}

template <class Task>
__global__ void __launch_bounds__(kMostBlockThreads)
    run_blocks(const __grid_constant__ Scene scene, const __grid_constant__ Task task) {
  task(scene, blockIdx.x, int(threadIdx.x), int(blockDim.x));
}

struct Cuda {
  static std::shared_ptr<void> allocate(size_t bytes) {
    require_gpu_memory(double(bytes));
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    std::shared_ptr<void> owner(memory, cudaFree);
    clear(memory, bytes);
    return owner;
  }

  static void copy(void* to, const void* from, size_t bytes) { check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)); }
  static void clear(void* to, size_t bytes) { check(cudaMemsetAsync(to, 0, bytes)); }
  static void finish() { check(cudaDeviceSynchronize()); }

  template <class Task>
  static void launch(const Scene& scene, i64 batches, const Task& task) {
    for (i64 first = 0; first < batches; first += kMostGridRows) {
      const dim3 grid(u32(ceil_div(task.items(), kThreads)), u32(std::min(kMostGridRows, batches - first)));
      run_items<<<grid, kThreads>>>(scene, first, task);
    }
    check(cudaGetLastError());
  }

  template <class Task>
  static void launch_blocks(const Scene& scene, i64 batches, int threads, const Task& task) {
    run_blocks<<<u32(batches), threads>>>(scene, task);
    check(cudaGetLastError());
  }

  ERGODIC_INLINE static void add([[maybe_unused]] i64& total, [[maybe_unused]] u32 count) {
#ifdef __CUDA_ARCH__
    for (int distance = 16; distance > 0; distance /= 2) count += __shfl_down_sync(~0U, count, distance);
    if (threadIdx.x % 32 == 0) atomicAdd(reinterpret_cast<unsigned long long*>(&total), count);
#endif
  }

  ERGODIC_INLINE static void block_barrier() {
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
  }
};

}  // namespace

void select_gpu(int rank_on_host) {
  int cards = 0;
  cudaError_t status = cudaGetDeviceCount(&cards);
  if (status == cudaSuccess) status = cudaSetDevice(rank_on_host % cards);
  cudaFuncAttributes kernel{};
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&kernel, run_items<CopyTask>);
  if (status != cudaSuccess) throw UsageError("--device gpu: no usable GPU (" + reason(status) + "); use --device cpu");
}

void require_gpu_memory(double bytes) {
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  if (bytes > double(free)) {
    throw UsageError("--device gpu: the chains need another " + format_bytes(bytes) + " of GPU memory, but " +
                     format_bytes(double(free)) +
                     " is free; use a smaller --size, fewer --chains, more ranks with a GPU each, or --device cpu");
  }
}

std::unique_ptr<Spins> make_gpu_spins(SpinsPlan plan) { return std::make_unique<DeviceSpins<Cuda>>(std::move(plan)); }

}  // namespace ergodic::ising
