// Included once per instruction set, by direct.cpp.
//
// The balls of an urn stand in the order of their columns. Each row but the last takes its balls one at a time, by a
// uniform pick among those left. All we keep is how many balls stand before the end of each column.

using Count = std::int16_t;

inline constexpr i64 kPicksAtOnce = 64;

/// Makes uniform picks below `balls`, `balls` - 1, ... from one random word per lane, and returns how many. The word
/// is multiplied by each bound in turn, and rejected if too little is left of it (Brackett-Rozinsky and Lemire 2024).
HWY_INLINE i64 pick(Batch& batch, u32 balls, i64 most, Lanes<Count>* picks) {
  u32 product = balls;
  i64 count = 1;
  for (; count < most && u64{product} * (balls - count) < 1U << 22; ++count) product *= balls - count;
  // Vectors multiply 16 bits fastest, so the first half of the random bytes holds the words' upper halves.
  const auto* halves = reinterpret_cast<const std::uint16_t*>(batch.next_words().data());
  const hn::CappedTag<std::uint16_t, 32> tag;
  const hn::RebindToSigned<decltype(tag)> as_count;
  Lanes<std::uint16_t> highs;
  Lanes<std::uint16_t> lows;
  std::memcpy(highs.data(), halves, sizeof highs);
  std::memcpy(lows.data(), halves + kLanes, sizeof lows);
  auto least = hn::Set(tag, 0xFFFF);
  for (i64 i = 0; i < count; ++i) {
    const auto bound = hn::Set(tag, std::uint16_t(balls - i));
    least = hn::Set(tag, 0xFFFF);
    ERGODIC_UNROLL
    for (size_t lane = 0; lane < kLanes; lane += hn::MaxLanes(tag)) {
      const auto high = hn::Load(tag, &highs[lane]);
      const auto low = hn::Load(tag, &lows[lane]);
      const auto carried = hn::MulHigh(low, bound);
      const auto middle = hn::Add(hn::Mul(high, bound), carried);
      const auto no_carry = hn::VecFromMask(tag, hn::Eq(hn::Min(middle, carried), carried));
      const auto picked = hn::Add(hn::MulHigh(high, bound), hn::Add(no_carry, hn::Set(tag, 1)));
      hn::Store(hn::BitCast(as_count, picked), as_count, &picks[i][lane]);
      hn::Store(middle, tag, &highs[lane]);
      hn::Store(hn::Mul(low, bound), tag, &lows[lane]);
      least = hn::Min(least, middle);
    }
  }
  const u32 too_little = -product % product;
  if (hn::AllFalse(tag, hn::Lt(least, hn::Set(tag, std::uint16_t((too_little >> 16) + 1))))) return count;
  for (size_t lane = 0; lane < kLanes; ++lane) {
    if ((u32{highs[lane]} << 16 | lows[lane]) >= too_little) continue;
    Random random = batch.rare(batch.pieces, lane);
    for (i64 i = 0; i < count; ++i) picks[i][lane] = Count(random.below(balls - u32(i)));
  }
  return count;
}

/// Takes the picked balls out of those that stand before one column's end.
HWY_INLINE void take(std::span<const Lanes<Count>> picks, Lanes<Count>& before) {
  const hn::CappedTag<Count, 32> tag;
  constexpr size_t kWidth = hn::MaxLanes(tag);
  constexpr size_t kVectors = std::min<size_t>(8, kLanes / kWidth);
  for (size_t first = 0; first < kLanes; first += kVectors * kWidth) {
    hn::Vec<decltype(tag)> ends[kVectors];  // NOLINT(*-c-arrays): std::array would drop the vector's alignment
    ERGODIC_UNROLL
    for (size_t v = 0; v < kVectors; ++v) ends[v] = hn::Load(tag, &before[first + v * kWidth]);
    for (const Lanes<Count>& pick : picks) {
      ERGODIC_UNROLL
      for (size_t v = 0; v < kVectors; ++v) {
        const auto is_before = hn::Lt(hn::Load(tag, &pick[first + v * kWidth]), ends[v]);
        ends[v] = hn::Add(ends[v], hn::VecFromMask(tag, is_before));
      }
    }
    ERGODIC_UNROLL
    for (size_t v = 0; v < kVectors; ++v) hn::Store(ends[v], tag, &before[first + v * kWidth]);
  }
}

HWY_NOINLINE inline void empty_urn(Batch& batch, const Block& block) {
  const size_t columns = block.columns();
  std::vector<Lanes<Count>> storage(2 * columns + 1);  // begins with the end of no column, which stays 0
  const auto ends = std::span(storage).subspan(1, columns);
  const auto in_columns = std::span(storage).last(columns);
  for (size_t column = 0; column < columns; ++column) {
    in_columns[column].fill(Count(block.column_sums[column]));
    ends[column].fill(Count(storage[column][0] + block.column_sums[column]));
  }
  std::array<Lanes<Count>, kPicksAtOnce> picks;
  Lanes<Count> counts;
  i64 balls = block.total;
  for (size_t row = 0; row + 1 < block.rows(); ++row) {
    for (const i64 left = balls - block.row_sums[row]; balls > left;) {
      const i64 wanted = std::min(kPicksAtOnce, balls - left);
      for (i64 made = 0; made < wanted;) made += pick(batch, u32(balls - made), wanted - made, &picks[made]);
      for (Lanes<Count>& end : ends.first(columns - 1)) take(std::span(picks).first(wanted), end);
      balls -= wanted;
    }
    ends.back().fill(Count(balls));
    for (size_t column = 0; column < columns; ++column) {
#pragma omp simd
      for (size_t lane = 0; lane < kLanes; ++lane) {
        const auto left = Count(ends[column][lane] - storage[column][lane]);
        counts[lane] = Count(in_columns[column][lane] - left);
        in_columns[column][lane] = left;
      }
      batch.adder.add(block.cell(row, column), counts);
    }
  }
  for (size_t column = 0; column < columns; ++column) {
    batch.adder.add(block.cell(block.rows() - 1, column), in_columns[column]);
  }
}
