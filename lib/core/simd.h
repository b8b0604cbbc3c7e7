#pragma once

#include <string_view>

namespace ergodic {

/// Keeps the kernels from instruction sets above `cap`: scalar, avx2 or avx512.
void cap_instruction_set(std::string_view cap);

/// The instruction set that the kernels use.
std::string_view instruction_set();

}  // namespace ergodic
