// The Word that fills a vector register; word.h says what its operations do. Include it once per Highway
// target, inside that target's namespace.

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<u32, 16>;
inline constexpr int kWordLanes = int(hn::MaxLanes(Tag()));

struct Word {
  Word() = default;
  HWY_INLINE Word(hn::Vec<Tag> vector) : lanes(vector) {}
  HWY_INLINE Word(u32 each) : lanes(hn::Set(Tag(), each)) {}

  hn::Vec<Tag> lanes;
};

HWY_INLINE Word operator~(Word a) { return hn::Not(a.lanes); }
HWY_INLINE Word operator&(Word a, Word b) { return hn::And(a.lanes, b.lanes); }
HWY_INLINE Word operator|(Word a, Word b) { return hn::Or(a.lanes, b.lanes); }
HWY_INLINE Word operator^(Word a, Word b) { return hn::Xor(a.lanes, b.lanes); }
HWY_INLINE Word operator+(Word a, Word b) { return hn::Add(a.lanes, b.lanes); }
HWY_INLINE Word operator-(Word a, Word b) { return hn::Sub(a.lanes, b.lanes); }
HWY_INLINE void operator&=(Word& a, Word b) { a = a & b; }
HWY_INLINE void operator|=(Word& a, Word b) { a = a | b; }
HWY_INLINE void operator^=(Word& a, Word b) { a = a ^ b; }
HWY_INLINE void operator+=(Word& a, Word b) { a = a + b; }

HWY_INLINE Word load(const u32* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void store(Word word, u32* to) { hn::StoreU(word.lanes, Tag(), to); }
HWY_INLINE Word lane_numbers() { return hn::Iota(Tag(), 0); }
HWY_INLINE bool any(Word word) { return !hn::AllTrue(Tag(), hn::Eq(word.lanes, hn::Zero(Tag()))); }
HWY_INLINE u32 sum_of_lanes(Word word) { return hn::GetLane(hn::SumOfLanes(Tag(), word.lanes)); }

HWY_INLINE Word xor3(Word a, Word b, Word c) { return hn::Xor3(a.lanes, b.lanes, c.lanes); }
HWY_INLINE Word or_and(Word a, Word b, Word c) { return hn::OrAnd(a.lanes, b.lanes, c.lanes); }

HWY_INLINE Word where(Word test, Word value) {
  return hn::IfThenZeroElse(hn::Eq(test.lanes, hn::Zero(Tag())), value.lanes);
}

#if HWY_TARGET <= HWY_AVX3

// Highway 1.0 has no general ternary logic.
HWY_INLINE Word xor_and(Word a, Word b, Word c) {
  return hn::Vec<Tag>{_mm512_ternarylogic_epi32(a.lanes.raw, b.lanes.raw, c.lanes.raw, 0x78)};
}

HWY_INLINE Word or_not(Word a, Word b) {
  return hn::Vec<Tag>{_mm512_ternarylogic_epi32(a.lanes.raw, b.lanes.raw, b.lanes.raw, 0xF3)};
}

HWY_INLINE Word xor_where(Word base, Word value, Word a, Word b) {
  const __mmask16 shared = _mm512_test_epi32_mask(a.lanes.raw, b.lanes.raw);
  return hn::Vec<Tag>{_mm512_mask_xor_epi32(base.lanes.raw, shared, base.lanes.raw, value.lanes.raw)};
}

#else

HWY_INLINE Word xor_and(Word a, Word b, Word c) { return a ^ (b & c); }
HWY_INLINE Word or_not(Word a, Word b) { return a | ~b; }
HWY_INLINE Word xor_where(Word base, Word value, Word a, Word b) { return base ^ where(a & b, value); }

#endif

template <int kBits>
HWY_INLINE Word shift_left(Word word) {
  return hn::ShiftLeft<kBits>(word.lanes);
}

template <int kBits>
HWY_INLINE Word shift_right(Word word) {
  return hn::ShiftRight<kBits>(word.lanes);
}

HWY_INLINE Word shift_right(Word word, int bits) { return hn::ShiftRightSame(word.lanes, bits); }

HWY_INLINE Word rotate_left(Word word, int bits) {
  return hn::Or(hn::ShiftLeftSame(word.lanes, bits), hn::ShiftRightSame(word.lanes, -bits & 31));
}

template <int kBits>
HWY_INLINE Word rotate_left(Word word) {
  return hn::RotateRight<32 - kBits>(word.lanes);
}

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE void multiply_wide(Word word, u32 factor, Word& high, Word& low) {
  scalar::multiply_wide(word.lanes.raw, factor, high.lanes.raw, low.lanes.raw);
}

HWY_INLINE Word bits_per_byte(Word word) { return scalar::bits_per_byte(word.lanes.raw); }

#else

HWY_INLINE void multiply_wide(Word word, u32 factor, Word& high, Word& low) {
  const auto factors = hn::Set(Tag(), factor);
  const auto even = hn::BitCast(Tag(), hn::MulEven(word.lanes, factors));
  const auto odd = hn::BitCast(Tag(), hn::MulEven(hn::DupOdd(word.lanes), factors));
  high = hn::OddEven(odd, hn::DupOdd(even));
  low = hn::OddEven(hn::DupEven(odd), even);
}

HWY_INLINE Word bits_per_byte(Word word) {
  return hn::BitCast(Tag(), hn::PopulationCount(hn::BitCast(hn::Repartition<std::uint8_t, Tag>(), word.lanes)));
}

#endif

#include "lib/random/stream-inl.h"
// After the stream, which it uses.
#include "lib/random/bernoulli-inl.h"
