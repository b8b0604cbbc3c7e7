#include "lib/table/direct.h"

#include <algorithm>
#include <cstdint>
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

#include "lib/random/vector_word-inl.h"

template <class Value>
struct alignas(64) Lanes : std::array<Value, kLanes> {};

/// One batch of tables in the making.
struct Batch {
  template <class Count>
  void add_cell(size_t cell, const Lanes<Count>& counts) {
    sampler.statistic.add_terms(cell, std::span<const Count>(counts), sums.data());
  }

  /// For a lane's use of the `piece`th random words.
  Random rare(u64 piece, size_t lane) const { return {sampler.rare_key, number, piece * kLanes + lane}; }

  std::span<u32, kLanes> next_words() {
    ++pieces;
    return words.next();
  }

  const DirectSampler& sampler;
  i64 number;
  LaneSums& sums;
  RandomPieces<kLanes> words{sampler.key, number};
  u64 pieces = 0;
};

#include "lib/table/patefield-inl.h"
#include "lib/table/urn-inl.h"

void draw_batch(const DirectSampler& sampler, i64 number, LaneSums& sums) {
  sums.fill(0);
  Batch batch{sampler, number, sums};
  for (const Block& block : sampler.fiber.blocks) {
    urn_time(block) < patefield_time(block) ? empty_urn(batch, block) : draw_cells(batch, block);
  }
}

}  // namespace ergodic::table::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ergodic::table {

HWY_EXPORT(draw_batch);

void DirectSampler::draw(i64 batch, LaneSums& sums) const { HWY_DYNAMIC_DISPATCH(draw_batch)(*this, batch, sums); }

double DirectSampler::time_for(const Fiber& fiber) {
  double time = 1 + 0.6 * double(fiber.cells.size());
  for (const Block& block : fiber.blocks) time += std::min(urn_time(block), patefield_time(block));
  return time;
}

}  // namespace ergodic::table
#endif
