// Included once per instruction set, by direct.cpp. The plain loops over lanes are vectorised by the compiler.

/// One cell of every table. `pool` counts the observations of this and later columns that no row has taken yet.
HWY_INLINE void draw_cell(Batch& batch, const Lanes<double>& pool, const Lanes<double>& in_column,
                          const Lanes<double>& in_row, Lanes<double>& counts) {
  const auto bits = batch.next_words();
  Lanes<float> scores;
#pragma omp simd
  for (size_t lane = 0; lane < kLanes; ++lane) scores[lane] = rough_normal_score(bits[lane]);
#pragma omp simd
  for (size_t lane = 0; lane < kLanes; ++lane) {
    counts[lane] = Hypergeometric{pool[lane], in_column[lane], in_row[lane]}.guess(scores[lane], kRoughScoreError);
  }

  const hn::CappedTag<double, 8> tag;
  for (size_t first = 0; first < kLanes; first += hn::Lanes(tag)) {
    if (hn::AllFalse(tag, hn::Lt(hn::Load(tag, &counts[first]), hn::Zero(tag)))) continue;
    for (size_t lane = first; lane < first + hn::Lanes(tag); ++lane) {
      if (counts[lane] != Hypergeometric::kUnsure) continue;
      const double leading = bits[lane];
      // A count is 0 with at least 1 less its mean for probability.
      const bool is_zero = in_row[lane] * in_column[lane] <= (1 - (leading + 2) * 0x1p-32) * pool[lane];
      const Hypergeometric law{pool[lane], in_column[lane], in_row[lane]};
      counts[lane] = is_zero ? 0 : law.quantile((leading + batch.rare(batch.pieces, lane).uniform()) * 0x1p-32);
    }
  }
}

HWY_NOINLINE void draw_cells(Batch& batch, const Block& block) {
  std::vector<Lanes<double>> in_columns(block.columns());
  for (size_t column = 0; column < block.columns(); ++column)
    in_columns[column].fill(double(block.column_sums[column]));
  Lanes<double> pool;
  Lanes<double> in_row;
  Lanes<double> counts;
  i64 left = block.total;
  for (size_t row = 0; row + 1 < block.rows(); left -= block.row_sums[row++]) {
    pool.fill(double(left));
    in_row.fill(double(block.row_sums[row]));
    for (size_t column = 0; column < block.columns(); ++column) {
      Lanes<double>& in_column = in_columns[column];
      if (column + 1 < block.columns()) {
        draw_cell(batch, pool, in_column, in_row, counts);
      } else {
        counts = in_row;
      }
      batch.add_cell(block.cell(row, column), counts);
#pragma omp simd
      for (size_t lane = 0; lane < kLanes; ++lane) {
        pool[lane] -= in_column[lane];
        in_column[lane] -= counts[lane];
        in_row[lane] -= counts[lane];
      }
    }
  }
  for (size_t column = 0; column < block.columns(); ++column) {
    batch.add_cell(block.cell(block.rows() - 1, column), in_columns[column]);
  }
}
