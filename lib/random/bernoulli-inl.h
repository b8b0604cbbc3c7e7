// Included once per Word type; see word.h.

ERGODIC_INLINE Word lowest_bit(Word word) { return word & (Word(0U) - word); }

/// An independent random bit in every position, exact to 64 binary digits. The probability of a 1 is the xor of
/// the `odds` whose mask holds that position. `coins` receives fair bits, of use where no mask holds.
///
/// A position tosses coins until one fails; if that is toss j, its answer is digit j of the probability. All
/// positions make their first kLevels tosses together. The few that last take turns, a whole word each. What
/// this takes from the stream never depends on the masks.
template <size_t kMasks, class Source>
ERGODIC_INLINE Word bernoulli(Source& stream, const std::array<Word, kMasks>& masks, const Odds* odds, Word& coins) {
  std::array<Word, kLevels> lasting{};
  lasting[0] = coins = stream.next();
  ERGODIC_UNROLL
  for (int j = 1; j < kLevels; ++j) lasting[j] = lasting[j - 1] & stream.next();

  // Some lane nearly always has a position waiting, so the first turn is taken without a branch.
  Word waiting = lasting[kLevels - 1];
  Word turn = lowest_bit(waiting);
  Word toss = lowest_bit(stream.next());
  Word result = 0U;
  ERGODIC_UNROLL
  for (size_t m = 0; m < kMasks; ++m) {
    Word digit = xor_where(odds[m].first, turn, toss, odds[m].tail[0]);
    ERGODIC_UNROLL
    for (int j = 0; j < kLevels; ++j) digit = xor_and(digit, lasting[j], odds[m].change[j]);
    result = xor_and(result, digit, masks[m]);
  }

  waiting = xor_where(waiting, turn, toss, toss);
  while (__builtin_expect(any(waiting), 0)) {
    const Word second_word = waiting & turn;  // it lasted through a whole word, and keeps its turn
    turn = lowest_bit(waiting);
    toss = lowest_bit(stream.next_where(waiting));
    ERGODIC_UNROLL
    for (size_t m = 0; m < kMasks; ++m) {
      const Word digits = where(second_word, odds[m].tail[0] ^ odds[m].tail[1]) ^ odds[m].tail[0];
      result = xor_where(result, turn & masks[m], toss, digits);
    }
    waiting ^= where(toss | second_word, turn);
  }
  return result;
}

/// The same with one probability for all positions.
template <class Source>
ERGODIC_INLINE Word bernoulli(Source& stream, const Odds& odds) {
  Word coins = 0U;
  return bernoulli(stream, std::array<Word, 1>{~0U}, &odds, coins);
}
