#include "lib/table/direct.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "lib/random/bulk.h"
#include "lib/random/random.h"
#include "lib/table/direct_costs.h"
#include "lib/table/hypergeometric.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/table/direct.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ergodic::table::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Value>
struct alignas(64) Lanes : std::array<Value, kLanes> {};

/// Adds up the terms of each lane's table. Looking up four cells in one pass spares loads and stores of the sums.
class Adder {
 public:
  Adder(const Statistic& statistic, LaneSums& sums) : statistic_(statistic), sums_(sums) { sums.fill(0); }

  template <class Count>
  HWY_INLINE void add(size_t cell, const Lanes<Count>& counts) {
    i64 first = 0;
    const auto terms = statistic_.tabulated(cell, first);
    const auto least = Count(first);
    const auto size = Count(std::min<size_t>(terms.size(), 0x7FFF));
    Lanes<std::uint16_t>& places = places_[waiting_];
    std::uint16_t furthest = 0;
#pragma omp simd reduction(max : furthest)
    for (size_t lane = 0; lane < kLanes; ++lane) {
      auto place = Count(counts[lane] - least);
      if constexpr (std::is_floating_point_v<Count>) place = place < 0 || place > size ? size : place;
      places[lane] = std::uint16_t(std::int32_t(place));
      furthest = furthest > places[lane] ? furthest : places[lane];
    }
    if (furthest < size) {
      terms_[waiting_] = terms.data();
      if (++waiting_ == kAtOnce) look_up();
    } else {
      for (size_t lane = 0; lane < kLanes; ++lane) sums_[lane] += statistic_.term(cell, i64(counts[lane]));
    }
  }

  void finish() {
    static constexpr double kNothing = 0;
    if (waiting_ == 0) return;
    for (; waiting_ < kAtOnce; ++waiting_) {
      terms_[waiting_] = &kNothing;
      places_[waiting_].fill(0);
    }
    look_up();
  }

 private:
  static constexpr size_t kAtOnce = 4;

  HWY_NOINLINE void look_up() {
    const auto [a, b, c, d] = terms_;
    double* sums = sums_.data();
    for (size_t i = 0; i < kLanes; ++i) {
      sums[i] += (a[places_[0][i]] + b[places_[1][i]]) + (c[places_[2][i]] + d[places_[3][i]]);
      asm("");  // vectors that are filled lane by lane are slower
    }
    waiting_ = 0;
  }

  const Statistic& statistic_;
  LaneSums& sums_;
  size_t waiting_ = 0;
  std::array<const double*, kAtOnce> terms_{};
  std::array<Lanes<std::uint16_t>, kAtOnce> places_{};
};

/// One batch of tables in the making.
struct Batch {
  /// For a lane's use of the `piece`th random words.
  Random rare(u64 piece, size_t lane) const { return {sampler.rare_key, number, piece * kLanes + lane}; }

  std::span<u32, kLanes> next_words() {
    ++pieces;
    return words.next();
  }

  Adder adder;
  RandomPieces<kLanes> words;
  const DirectSampler& sampler;
  i64 number;
  u64 pieces = 0;
};

#include "lib/table/patefield-inl.h"
#include "lib/table/urn-inl.h"

void draw_batch(const DirectSampler& sampler, i64 number, LaneSums& sums) {
  Batch batch{{sampler.statistic, sums}, {sampler.key, number}, sampler, number};
  for (const Block& block : sampler.fiber.blocks) {
    if (urn_time(block) < patefield_time(block)) {
      empty_urn(batch, block);
    } else {
      fits_floats(block) ? draw_cells<float>(batch, block) : draw_cells<double>(batch, block);
    }
  }
  batch.adder.finish();
}

}  // namespace ergodic::table::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ergodic::table {

HWY_EXPORT(draw_batch);

void DirectSampler::draw(i64 batch, LaneSums& sums) const { HWY_DYNAMIC_DISPATCH(draw_batch)(*this, batch, sums); }

double DirectSampler::time_for(const Fiber& fiber) {
  double time = 1 + 0.4 * double(fiber.cells.size());
  for (const Block& block : fiber.blocks) time += std::min(urn_time(block), patefield_time(block));
  return time;
}

}  // namespace ergodic::table
#endif
