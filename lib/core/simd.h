#pragma once

#include <string_view>
#include <type_traits>

namespace ergodic {

/// Keeps the kernels from instruction sets above `cap`: scalar, avx2 or avx512.
void cap_instruction_set(std::string_view cap);

/// The instruction set that the kernels use.
std::string_view instruction_set();

bool uses_avx2();

#define ERGODIC_INLINED __attribute__((always_inline))

#ifdef __x86_64__
template <class Work>
__attribute__((target("avx2,bmi,bmi2,popcnt"), noinline)) void with_avx2(const Work& work) {
  work(std::true_type());
}
#endif

/// Calls `work(has_bit_instructions)`, an ERGODIC_INLINED lambda, compiled for AVX2 and the bit instructions that come
/// with it if the CPU has them. This serves plain loops; code that is written for vectors uses Highway.
template <class Work>
void with_best_instructions(const Work& work) {
#ifdef __x86_64__
  if (uses_avx2()) return with_avx2(work);
#endif
  work(std::false_type());
}

}  // namespace ergodic
