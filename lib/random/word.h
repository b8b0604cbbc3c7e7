#pragma once

#include "lib/core/integers.h"
#include "lib/random/address.h"
#include "lib/random/odds.h"

// The -inl.h files are written once, in terms of `Word`: one or more independent lanes of 32 bits. This is the
// one-lane Word of plain code and of a GPU thread; vector_word-inl.h has the one that fills a CPU's vector.
namespace ergodic::scalar {

using Word = u32;
inline constexpr int kWordLanes = 1;

ERGODIC_INLINE Word load(const u32* from) { return *from; }
ERGODIC_INLINE void store(Word word, u32* to) { *to = word; }
ERGODIC_INLINE Word lane_numbers() { return 0; }
ERGODIC_INLINE bool any(Word word) { return word != 0; }
ERGODIC_INLINE u32 sum_of_lanes(Word word) { return word; }

// Spelt out, since g++ finds few of the one-instruction forms by itself.
ERGODIC_INLINE Word xor3(Word a, Word b, Word c) { return a ^ (b ^ c); }
ERGODIC_INLINE Word xor_and(Word a, Word b, Word c) { return a ^ (b & c); }
ERGODIC_INLINE Word or_and(Word a, Word b, Word c) { return a | (b & c); }
ERGODIC_INLINE Word or_not(Word a, Word b) { return a | ~b; }

/// `base`, xor `value` in the lanes where `a` and `b` share a bit.
ERGODIC_INLINE Word xor_where(Word base, Word value, Word a, Word b) { return (a & b) != 0 ? base ^ value : base; }

/// `value` in the lanes where `test` is not 0, and 0 in the others.
ERGODIC_INLINE Word where(Word test, Word value) { return test != 0 ? value : 0; }

template <int kBits>
ERGODIC_INLINE Word shift_left(Word word) {
  return word << kBits;
}

template <int kBits>
ERGODIC_INLINE Word shift_right(Word word) {
  return word >> kBits;
}

ERGODIC_INLINE Word shift_right(Word word, int bits) { return word >> bits; }
ERGODIC_INLINE Word rotate_left(Word word, int bits) { return word << bits | word >> (-bits & 31); }

template <int kBits>
ERGODIC_INLINE Word rotate_left(Word word) {
  return rotate_left(word, kBits);
}

ERGODIC_INLINE void multiply_wide(Word word, u32 factor, Word& high, Word& low) {
  const u64 product = u64(word) * factor;
  high = u32(product >> 32);
  low = u32(product);
}

/// Each byte's number of set bits.
ERGODIC_INLINE Word bits_per_byte(Word word) {
  word -= word >> 1 & 0x55555555;
  word = (word & 0x33333333) + (word >> 2 & 0x33333333);
  return (word + (word >> 4)) & 0x0F0F0F0F;
}

#include "lib/random/stream-inl.h"
// After the stream, which it uses.
#include "lib/random/bernoulli-inl.h"

}  // namespace ergodic::scalar
