// Included once per instruction set, by direct.cpp. The plain loops over lanes are vectorised by the compiler.

/// The urns of one cell in all tables. `pool` counts the observations of this and later columns that no row has taken.
template <class Real>
struct Urns {
  const Lanes<Real>& pool;
  const Lanes<Real>& in_column;
  const Lanes<Real>& in_row;
};

template <class Real>
HWY_NOINLINE void guess_counts(Urns<Real> urns, const u32* bits, Lanes<Real>& counts) {
  Lanes<float> scores;
#pragma omp simd
  for (size_t i = 0; i < kLanes; ++i) scores[i] = rough_normal_score(bits[i]);
#pragma omp simd
  for (size_t i = 0; i < kLanes; ++i) {
    counts[i] = guess_quantile<Real>(urns.pool[i], urns.in_column[i], urns.in_row[i], scores[i], kRoughScoreError);
  }
}

template <int kTerms, class Real>
HWY_NOINLINE void guess_small_counts(Urns<Real> urns, const u32* bits, Lanes<Real>& counts) {
  Lanes<Real> guesses;
  for (size_t i = 0; i < kLanes; ++i) {
    const Real u = Real(std::int32_t(bits[i] >> 8)) * Real(0x1p-24);
    guesses[i] = guess_small_quantile<kTerms>(urns.pool[i], urns.in_column[i], urns.in_row[i], u);
  }
  counts = guesses;
}

template <class Real>
HWY_INLINE void draw_cell(Batch& batch, double mean, Urns<Real> urns, Lanes<Real>& counts) {
  const auto bits = batch.next_words();
  auto* guess = guess_counts<Real>;
  if (mean < 3) guess = guess_small_counts<11, Real>;
  if (mean < 0.8) guess = guess_small_counts<6, Real>;
  if (mean < 0.1) guess = guess_small_counts<3, Real>;
  guess(urns, bits.data(), counts);

  const hn::CappedTag<Real, 16> tag;
  for (size_t first = 0; first < kLanes; first += 64) {
    u64 unsure = 0;
    ERGODIC_UNROLL
    for (size_t i = 0; i < 64; i += hn::MaxLanes(tag)) {
      std::array<std::uint8_t, 8> mask{};
      hn::StoreMaskBits(tag, hn::Lt(hn::Load(tag, &counts[first + i]), hn::Zero(tag)), mask.data());
      unsure |= u64(mask[0]) << i;
      if (hn::MaxLanes(tag) > 8) unsure |= u64(mask[1]) << (i + 8) % 64;
    }
    for (; unsure != 0; unsure &= unsure - 1) {
      const size_t lane = first + std::countr_zero(unsure);
      const Hypergeometric law{urns.pool[lane], urns.in_column[lane], urns.in_row[lane]};
      counts[lane] = Real(law.quantile((bits[lane] + batch.rare(batch.pieces, lane).uniform()) * 0x1p-32));
    }
  }
}

template <class Real>
HWY_NOINLINE void draw_cells(Batch& batch, const Block& block) {
  std::vector<Lanes<Real>> in_columns(block.columns());
  for (size_t column = 0; column < block.columns(); ++column) in_columns[column].fill(Real(block.column_sums[column]));
  Lanes<Real> pool;
  Lanes<Real> in_row;
  Lanes<Real> counts;
  i64 left = block.total;
  for (size_t row = 0; row + 1 < block.rows(); left -= block.row_sums[row++]) {
    pool.fill(Real(left));
    in_row.fill(Real(block.row_sums[row]));
    for (size_t column = 0; column < block.columns(); ++column) {
      Lanes<Real>& in_column = in_columns[column];
      if (column + 1 < block.columns()) {
        draw_cell<Real>(batch, batch.sampler.fiber.cells[block.cell(row, column)].fitted, {pool, in_column, in_row},
                        counts);
      } else {
        counts = in_row;
      }
      batch.adder.add(block.cell(row, column), counts);
#pragma omp simd
      for (size_t lane = 0; lane < kLanes; ++lane) {
        pool[lane] -= in_column[lane];
        in_column[lane] -= counts[lane];
        in_row[lane] -= counts[lane];
      }
    }
  }
  for (size_t column = 0; column < block.columns(); ++column) {
    batch.adder.add(block.cell(block.rows() - 1, column), in_columns[column]);
  }
}
