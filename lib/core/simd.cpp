#include "lib/core/simd.h"

#include <hwy/targets.h>

#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic {

namespace {

bool find_avx2() { return (hwy::SupportedTargets() & HWY_AVX2) != 0; }

/// Kept, since Highway asks the CPU each time.
bool& has_avx2() {
  static bool has = find_avx2();
  return has;
}

}  // namespace

bool uses_avx2() { return has_avx2(); }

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
  has_avx2() = find_avx2();
}

std::string_view instruction_set() {
  const i64 usable = hwy::SupportedTargets() & HWY_TARGETS;
  return hwy::TargetName(usable & -usable);
}

}  // namespace ergodic
