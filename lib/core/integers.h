#pragma once

#include <cstddef>
#include <cstdint>

// Marks code that is compiled for the GPU as well as the CPU.
#ifdef __CUDACC__
#define ERGODIC_INLINE __host__ __device__ __forceinline__
#define ERGODIC_EITHER_SIDE _Pragma("nv_exec_check_disable")  // a template whose arguments may be host-only
#elif defined(ERGODIC_SANITIZED)  // instrumenting the kernels whole takes a compiler over ten minutes
#define ERGODIC_EITHER_SIDE
#define ERGODIC_INLINE inline
#else
#define ERGODIC_EITHER_SIDE
#define ERGODIC_INLINE inline __attribute__((always_inline))
#endif

#ifdef ERGODIC_SANITIZED
#define ERGODIC_UNROLL
#elif defined(__CUDA_ARCH__) || defined(__clang__)
#define ERGODIC_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define ERGODIC_UNROLL
#else
#define ERGODIC_UNROLL _Pragma("GCC unroll 16")
#endif

namespace ergodic {

using std::size_t;
using i64 = std::int64_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

ERGODIC_INLINE constexpr i64 ceil_div(i64 count, i64 divisor) { return (count + divisor - 1) / divisor; }
ERGODIC_INLINE constexpr i64 round_up(i64 count, i64 unit) { return ceil_div(count, unit) * unit; }

/// The integers from `first` up to, and without, `last`.
struct Range {
  i64 first = 0;
  i64 last = 0;

  ERGODIC_INLINE constexpr i64 size() const { return last - first; }
  ERGODIC_INLINE constexpr bool empty() const { return last <= first; }
  constexpr bool contains(i64 value) const { return first <= value && value < last; }

  /// One of `parts` consecutive pieces whose sizes differ by at most 1.
  constexpr Range part(i64 index, i64 parts) const {
    return {first + size() * index / parts, first + size() * (index + 1) / parts};
  }
  constexpr Range within(Range other) const {
    return {first > other.first ? first : other.first, last < other.last ? last : other.last};
  }
};

}  // namespace ergodic
