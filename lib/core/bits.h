#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "lib/core/integers.h"

namespace ergodic {

static_assert(std::endian::native == std::endian::little);

/// Eight bytes of 0 or 1, from the lowest eight bits.
ERGODIC_INLINE u64 bits_to_bytes(u64 bits) {
  return (((bits & 0xFF) * 0x0101010101010101 & 0x8040201008040201) + 0x7F7F7F7F7F7F7F7F) >> 7 & 0x0101010101010101;
}

/// The lowest bits of 64 bytes.
ERGODIC_INLINE u64 bytes_to_bits(const std::uint8_t* bytes) {
  u64 bits = 0;
  for (int i = 0; i < 64; i += 8) {
    u64 eight = 0;
    std::memcpy(&eight, bytes + i, 8);
    bits |= (eight & 0x0101010101010101) * 0x0102040810204080 >> 56 << i;
  }
  return bits;
}

/// Puts the lowest bits of `bits` at the places that are set in `places`.
template <bool kHasBitInstructions>
ERGODIC_INLINE u64 deposit(u64 bits, u64 places) {
  u64 result = 0;
  if constexpr (kHasBitInstructions) {
    asm("pdep %2, %1, %0" : "=r"(result) : "r"(bits), "r"(places));
  } else {
    for (; places != 0; places &= places - 1, bits >>= 1) result |= places & -places & -(bits & 1);
  }
  return result;
}

}  // namespace ergodic
