// The work of a sweep on one Word at a time: a vector on the CPU, one lane in a GPU thread. Included once per
// Word type; see lib/random/word.h.

/// Element k holds the positions where at least k of the inputs are set.
template <size_t kInputs>
ERGODIC_INLINE std::array<Word, kInputs + 1> at_least(const std::array<Word, kInputs>& inputs) {
  std::array<Word, kInputs + 1> counts{};
  counts[0] = ~0U;
  ERGODIC_UNROLL
  for (size_t n = 0; n < kInputs; ++n) {
    // nvcc unrolls this only if its bounds do not depend on n.
    ERGODIC_UNROLL
    for (size_t k = kInputs; k > 1; --k) {
      if (k == n + 1) counts[k] = counts[k - 1] & inputs[n];
      if (k <= n) counts[k] = or_and(counts[k], counts[k - 1], inputs[n]);
    }
    counts[1] = n == 0 ? inputs[n] : counts[1] | inputs[n];
  }
  return counts;
}

/// The update rule. Rule's constructor lists the probability that goes with each mask.
template <int kDimension, Rule::Kind kKind, class Source>
ERGODIC_INLINE Word new_spins(Word spins, std::array<Word, 2 * size_t{kDimension}> neighbours, const Rule& rule,
                              Source& stream) {
  Word coins = 0U;
  if constexpr (kKind == Rule::kHeatBath) {
    // Follow the majority, or a coin in a tie; then go against it, less often the larger its lead.
    const auto up = at_least(neighbours);
    std::array<Word, kDimension> leads{};
    ERGODIC_UNROLL
    for (int m = 0; m < kDimension; ++m) leads[m] = or_not(up[kDimension + 1 + m], up[kDimension - m]);
    const Word against = bernoulli(stream, leads, rule.odds.data(), coins);
    return or_and(up[kDimension + 1], up[kDimension], coins) ^ against;
  } else if constexpr (kKind == Rule::kHeatBathInField) {
    return bernoulli(stream, at_least(neighbours), rule.odds.data(), coins);
  } else if constexpr (kKind == Rule::kMetropolis) {
    ERGODIC_UNROLL
    for (Word& neighbour : neighbours) neighbour ^= spins ^ ~rule.satisfying;
    const auto satisfied = at_least(neighbours);
    std::array<Word, kDimension + 1> costs{~0U};
    ERGODIC_UNROLL
    for (int m = 1; m <= kDimension; ++m) costs[m] = satisfied[kDimension + m];
    return spins ^ bernoulli(stream, costs, rule.odds.data(), coins);
  } else {
    constexpr size_t kCounts = 2 * kDimension + 1;
    const auto up = at_least(neighbours);
    std::array<Word, 2 * kCounts> cases{};
    ERGODIC_UNROLL
    for (size_t k = 0; k < kCounts; ++k) {
      cases[k] = up[k] & spins;
      cases[kCounts + k] = up[k] & ~spins;
    }
    return spins ^ bernoulli(stream, cases, rule.odds.data(), coins);
  }
}

/// Loads a Word from each pointer, and moves it on to the next of its lanes.
template <size_t kCount>
ERGODIC_INLINE std::array<Word, kCount> take_words(std::array<const u32*, kCount>& from) {
  std::array<Word, kCount> words{};
  ERGODIC_UNROLL
  for (size_t n = 0; n < kCount; ++n) {
    words[n] = load(from[n]);
    from[n] += kStripLanes;
  }
  return words;
}

/// Updates the words of a strip that belong to the lanes from `lane` on.
template <int kDimension, Rule::Kind kKind>
ERGODIC_INLINE void update_lanes(u32* buffer, const Stencil& stencil, const Rule& rule, Key key, i64 step, i64 strip,
                                 int lane) {
  Stream stream(key, step, stencil.first_place + strip * kStripLanes + lane);
  const i64 first = strip * kStripWords;
  const int words = int(stencil.end - first < kStripWords ? stencil.end - first : kStripWords);
  u32* self = buffer + (stencil.self + first + lane);
  std::array<const u32*, 2 * size_t{kDimension}> around{};
  ERGODIC_UNROLL
  for (size_t n = 0; n < around.size(); ++n) around[n] = buffer + (stencil.neighbour[n] + first + lane);

  // A GPU thread loads one turn ahead, since it cannot run past a branch as a CPU does.
  constexpr bool kLoadsAhead = kWordLanes == 1;
  std::array<Word, around.size()> loaded{};
  if (kLoadsAhead) loaded = take_words(around);
  for (int word = 0; word < words; word += kStripLanes, self += kStripLanes) {
    if (!kLoadsAhead) loaded = take_words(around);
    const auto neighbours = loaded;
    if (kLoadsAhead) loaded = take_words(around);
    store(new_spins<kDimension, kKind>(load(self), neighbours, rule, stream), self);
  }
}

/// Fills the same lanes of a strip with independent bits. Word i is `buffer[stencil.self + i]`.
ERGODIC_INLINE void randomise_lanes(u32* buffer, const Stencil& stencil, const Odds& odds, Key key, i64 step, i64 strip,
                                    int lane) {
  Stream stream(key, step, stencil.first_place + strip * kStripLanes + lane);
  const i64 first = strip * kStripWords;
  const i64 last = stencil.end - first < kStripWords ? stencil.end : first + kStripWords;
  for (i64 word = first; word < last; word += kStripLanes) {
    store(bernoulli(stream, odds), buffer + (stencil.self + word + lane));
  }
}

/// Copies one Word of a face. `noise` is null for a copy without leaves.
ERGODIC_INLINE void copy_word(u32* buffer, const u32* noise, const FaceCopy& copy, i64 row, i64 column) {
  const i64 at = row * copy.stride[1] + column * copy.stride[0];
  Word edge = rotate_left(load(buffer + (copy.edge + at)), copy.edge_rotation);
  if (noise != nullptr) edge ^= load(noise + (copy.noise + row * copy.noise_stride + column));
  const Word inner = rotate_left(load(buffer + (copy.inner + at)), copy.inner_rotation);
  store(inner ^ ((inner ^ edge) & copy.mask), buffer + (copy.to + at));
}

/// Counts of set bits for each of the four bytes of a lane, in 16-bit fields.
class ByteCounts {
 public:
  // g++ would compile an implicit constructor without the instruction set of the Word.
  ERGODIC_INLINE ByteCounts() : even_(0U), odd_(0U) {}

  ERGODIC_INLINE void add(Word per_byte) {
    even_ += per_byte & 0x00FF00FFU;
    odd_ += shift_right<8>(per_byte) & 0x00FF00FFU;
  }

  ERGODIC_INLINE std::array<u32, 4> totals() const {
    const u32 even = sum_of_lanes(even_);
    const u32 odd = sum_of_lanes(odd_);
    return {even & 0xFFFF, odd & 0xFFFF, even >> 16, odd >> 16};
  }

 private:
  Word even_, odd_;  // NOLINT(modernize-use-default-member-init)
};

/// What `count_piece` reads, and how: every `stride`th word from word `first` of a piece on.
struct Counting {
  const u32* buffer;
  const std::array<Stencil, 2>& stencils;
  std::array<const u32*, 2> masks;
  int chains_per_word;
  int first;
  int stride;
};

/// Counts the bits of each byte that `chain`, shifted left by `pass`, selects.
template <int kDimension, bool kOneBitPerByte>
ERGODIC_INLINE void count_pass(const Counting& counting, const SiteMasks::Piece& piece, u32 chain, int pass,
                               ByteCounts& unequal, ByteCounts& up) {
  const u32* words = counting.buffer + piece.words.first;
  for (int word = counting.first; word < int(piece.words.size()); word += counting.stride) {
    Word unequal_here = 0U;
    Word up_here = 0U;
    ERGODIC_UNROLL
    for (int colour = 0; colour < 2; ++colour) {
      const Stencil& stencil = counting.stencils[colour];
      const Word sites = load(counting.masks[colour] + piece.first_mask + word) & chain << pass;
      const Word spins = load(words + stencil.self + word);
      up_here += kOneBitPerByte ? shift_right(spins & sites, pass) : bits_per_byte(spins & sites);
      ERGODIC_UNROLL
      for (size_t axis = 0; axis < kDimension; ++axis) {
        const Word differs = (spins ^ load(words + stencil.neighbour[2 * axis] + word)) & sites;
        unequal_here += kOneBitPerByte ? shift_right(differs, pass) : bits_per_byte(differs);
      }
    }
    unequal.add(unequal_here);
    up.add(up_here);
  }
}

/// Counts a piece's up spins and unequal bonds, and reports them as `add(chain, unequal_bonds, up_spins)`. Each
/// site counts the bonds to the neighbours after it.
template <int kDimension, class Add>
ERGODIC_INLINE void count_piece(const Counting& counting, const SiteMasks::Piece& piece, Add add) {
  // A pass takes the bits of each byte that belong to one chain.
  const int passes = counting.chains_per_word < 8 ? counting.chains_per_word : 8;
  const u32 first_chain = ~0U / ((1U << passes) - 1);
  for (int pass = 0; pass < passes; ++pass) {
    ByteCounts unequal_counts;
    ByteCounts up_counts;
    if (passes == 8) {
      count_pass<kDimension, true>(counting, piece, first_chain, pass, unequal_counts, up_counts);
    } else {
      count_pass<kDimension, false>(counting, piece, first_chain, pass, unequal_counts, up_counts);
    }
    const auto unequal = unequal_counts.totals();
    const auto up = up_counts.totals();
    if (counting.chains_per_word <= 8) {
      add(pass, unequal[0] + unequal[1] + unequal[2] + unequal[3], up[0] + up[1] + up[2] + up[3]);
      continue;
    }
    ERGODIC_UNROLL
    for (int byte = 0; byte < 4; ++byte)
      add((8 * byte + pass) & (counting.chains_per_word - 1), unequal[byte], up[byte]);
  }
}
