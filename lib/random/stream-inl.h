// Included once per Word type; see word.h.

/// One xoshiro128++ generator per lane (Blackman and Vigna 2021), started by Philox4x32-10 (Salmon et al. 2011)
/// from its address. Lane i is at `place + i`, and `place` is a multiple of the number of lanes.
class Stream {
 public:
  ERGODIC_INLINE Stream(Key key, u64 step, u64 place)
      : a_(lane_numbers() + u32(place)), b_(u32(place >> 32)), c_(u32(step)), d_(u32(step >> 32)) {
    ERGODIC_UNROLL
    for (int round = 0; round < 10; ++round) {
      Word high_a = 0U;
      Word low_a = 0U;
      Word high_c = 0U;
      Word low_c = 0U;
      multiply_wide(a_, 0xD2511F53, high_a, low_a);
      multiply_wide(c_, 0xCD9E8D57, high_c, low_c);
      a_ = high_c ^ b_ ^ key.low;
      b_ = low_c;
      c_ = high_a ^ d_ ^ key.high;
      d_ = low_a;
      key.low += 0x9E3779B9;
      key.high += 0xBB67AE85;
    }
  }

  ERGODIC_INLINE Word next() {
    const Word result = rotate_left<7>(a_ + d_) + a_;
    const Word shifted = shift_left<9>(b_);
    d_ ^= b_;
    b_ = xor3(b_, c_, a_);
    c_ = xor3(shifted, c_, a_);
    a_ ^= d_;
    d_ = rotate_left<11>(d_);
    return result;
  }

  /// Advances only the lanes where `wanted` is not 0, so that no lane depends on those beside it.
  ERGODIC_INLINE Word next_where(Word wanted) {
    Stream ahead = *this;
    const Word result = ahead.next();
    a_ ^= where(wanted, a_ ^ ahead.a_);
    b_ ^= where(wanted, b_ ^ ahead.b_);
    c_ ^= where(wanted, c_ ^ ahead.c_);
    d_ ^= where(wanted, d_ ^ ahead.d_);
    return result;
  }

 private:
  Word a_, b_, c_, d_;
};
