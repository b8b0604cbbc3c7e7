#include <omp.h>

#include <algorithm>
#include <array>

#include "lib/markov/dense.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/markov/product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ergodic::markov::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 8>;
constexpr size_t kWidth = hn::MaxLanes(Tag());
constexpr size_t kTileColumns = 2 * kWidth;
constexpr size_t kTileRows = 6;

// A block of `a` fits the second cache, and a strip of `b` the first.
constexpr size_t kBlockInner = 192;
constexpr size_t kBlockRows = 32 * kTileRows;

template <size_t kRows>
HWY_INLINE void add_tile(View a, const double* strip, View c, size_t inner) {
  const Tag tag;
  hn::Vec<Tag> sums[2 * kRows];  // NOLINT(*-c-arrays): std::array would drop the vector's alignment
  ERGODIC_UNROLL
  for (size_t i = 0; i < 2 * kRows; ++i) sums[i] = hn::LoadU(tag, c.row(i / 2) + i % 2 * kWidth);
  for (size_t k = 0; k < inner; ++k) {
    const auto left = hn::Load(tag, strip + k * kTileColumns);
    const auto right = hn::Load(tag, strip + k * kTileColumns + kWidth);
    ERGODIC_UNROLL
    for (size_t i = 0; i < kRows; ++i) {
      const auto factor = hn::Set(tag, a.row(i)[k]);
      sums[2 * i] = hn::Add(sums[2 * i], hn::Mul(factor, left));
      sums[2 * i + 1] = hn::Add(sums[2 * i + 1], hn::Mul(factor, right));
    }
  }
  ERGODIC_UNROLL
  for (size_t i = 0; i < 2 * kRows; ++i) hn::StoreU(sums[i], tag, c.row(i / 2) + i % 2 * kWidth);
}

/// A narrow last strip goes through a whole tile on the side.
template <size_t kRows>
HWY_INLINE void add_rows(View a, const double* strip, View c, size_t inner, size_t columns) {
  if (columns == kTileColumns) return add_tile<kRows>(a, strip, c, inner);
  std::array<double, kRows * kTileColumns> tile{};
  for (size_t i = 0; i < kRows; ++i) std::copy_n(c.row(i), columns, &tile[i * kTileColumns]);
  add_tile<kRows>(a, strip, {tile.data(), kTileColumns}, inner);
  for (size_t i = 0; i < kRows; ++i) std::copy_n(&tile[i * kTileColumns], columns, c.row(i));
}

HWY_INLINE void add_block(View a, View b, View c, size_t rows, size_t inner, size_t columns) {
  alignas(64) std::array<double, kBlockInner * kTileColumns> strip;  // NOLINT(*-member-init)
  for (size_t j = 0; j < columns; j += kTileColumns) {
    const size_t width = std::min(kTileColumns, columns - j);
    for (size_t k = 0; k < inner; ++k) {
      if (width == kTileColumns) {
        std::copy_n(b.row(k) + j, kTileColumns, &strip[k * kTileColumns]);
      } else {
        for (size_t i = 0; i < kTileColumns; ++i) strip[k * kTileColumns + i] = i < width ? b.row(k)[j + i] : 0;
      }
    }
    size_t i = 0;
    for (; i + kTileRows <= rows; i += kTileRows)
      add_rows<kTileRows>(a.from(i, 0), strip.data(), c.from(i, j), inner, width);
    for (; i + 2 <= rows; i += 2) add_rows<2>(a.from(i, 0), strip.data(), c.from(i, j), inner, width);
    if (i < rows) add_rows<1>(a.from(i, 0), strip.data(), c.from(i, j), inner, width);
  }
}

void add_product(View a, View b, View c, size_t rows, size_t inner, size_t columns) {
  if (inner < 3 || rows < 3) {
    for (size_t i = 0; i < rows; ++i) {
      double* __restrict sums = c.row(i);
      for (size_t k = 0; k < inner; ++k) {
        const double factor = a.row(i)[k];
        for (size_t j = 0; j < columns; ++j) sums[j] += factor * b.row(k)[j];
      }
    }
    return;
  }
  for (size_t k = 0; k < inner; k += kBlockInner) {
    for (size_t i = 0; i < rows; i += kBlockRows) {
      add_block(a.from(i, k), b.from(k, 0), c.from(i, 0), std::min(kBlockRows, rows - i),
                std::min(kBlockInner, inner - k), columns);
    }
  }
}

}  // namespace ergodic::markov::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ergodic::markov {

HWY_EXPORT(add_product);

void add_product(View a, View b, View c, size_t rows, size_t inner, size_t columns) {
  const auto add = HWY_DYNAMIC_DISPATCH(add_product);
  const auto most_threads = i64(std::min(rows * inner * columns >> 21, rows / 24));
  if (most_threads < 2) return add(a, b, c, rows, inner, columns);
#pragma omp parallel num_threads(int(std::min <i64>(most_threads, omp_get_max_threads())))
  {
    const Range mine = Range{0, i64(rows)}.part(omp_get_thread_num(), omp_get_num_threads());
    add(a.from(mine.first, 0), b, c.from(mine.first, 0), mine.size(), inner, columns);
  }
}

}  // namespace ergodic::markov
#endif
