#include "lib/core/simd.h"

#include <hwy/targets.h>

#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic {

// Highway gives better targets lower bits.
void cap_instruction_set(std::string_view cap) {
  const std::string name = lower_case(cap);
  if (name == "scalar") {
    hwy::DisableTargets(~(HWY_SCALAR | HWY_EMU128));
  } else if (name == "avx2") {
    hwy::DisableTargets(HWY_AVX2 - 1);
  } else if (name == "avx512") {
    hwy::DisableTargets(0);
  } else {
    refuse("ERGODIC_SIMD is '{}', but must be scalar, avx2 or avx512", cap);
  }
}

std::string_view instruction_set() {
  const i64 usable = hwy::SupportedTargets() & HWY_TARGETS;
  return hwy::TargetName(usable & -usable);
}

}  // namespace ergodic
