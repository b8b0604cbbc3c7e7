#pragma once

#include "lib/ising/scalar_kernel.h"
#include "lib/ising/spins.h"

// What one GPU thread does. A task has `items()` independent items per batch, and does one as
// `task(scene, batch, item)`. None of this needs CUDA, so the tests also run it on the host.
namespace ergodic::ising {

/// The batches and their geometry. The pointers are the device's.
struct Scene {
  Rule rule;
  std::array<Stencil, 2> stencils{};
  std::array<Stencil, 2> noise_stencils{};
  CopyStages stages{};
  Range strips{};
  int chains_per_word = 1;

  u32* buffers = nullptr;
  i64 buffer_words = 0;
  u32* noise = nullptr;
  i64 noise_words = 0;
  const i64* noise_strips = nullptr;
  i64 noise_strip_count = 0;
  const BatchKeys* keys = nullptr;
  const FaceCopy* copies = nullptr;
  const SiteMasks::Piece* pieces = nullptr;
  std::array<const u32*, 2> masks{};

  ERGODIC_INLINE u32* buffer(i64 batch) const { return buffers + batch * buffer_words; }
  ERGODIC_INLINE u32* noise_of(i64 batch) const { return noise + batch * noise_words; }
};

struct RandomiseTask {
  Range strips;
  Odds odds;

  ERGODIC_INLINE i64 items() const { return strips.size() * kStripLanes; }
  ERGODIC_INLINE void operator()(const Scene& scene, i64 batch, u64 item) const {
    for (const Stencil& stencil : scene.stencils) {
      one_lane::randomise_lanes(scene.buffer(batch), stencil, odds, scene.keys[batch].start, 0,
                                strips.first + i64(item / kStripLanes), int(item % kStripLanes));
    }
  }
};

struct RepaintTask {
  static constexpr int kWordsEach = 8;

  Range words;
  const Repaint* by_batch;

  ERGODIC_INLINE i64 items() const { return ceil_div(words.size(), kWordsEach); }
  ERGODIC_INLINE void operator()(const Scene& scene, i64 batch, u64 item) const {
    const Repaint paint = by_batch[batch];
    if (paint.keep == ~0U && (paint.flip[0] | paint.flip[1]) == 0) return;
    for (i64 word = words.first + i64(item); word < words.last; word += items()) {
      ERGODIC_UNROLL
      for (int colour = 0; colour < 2; ++colour)
        paint.apply(colour, scene.buffer(batch)[scene.stencils[colour].self + word]);
    }
  }
};

struct LeavesTask {
  i64 strips;
  i64 step;
  int colour;

  ERGODIC_INLINE i64 items() const { return strips * kStripLanes; }
  ERGODIC_INLINE void operator()(const Scene& scene, i64 batch, u64 item) const {
    one_lane::randomise_lanes(scene.noise_of(batch), scene.noise_stencils[colour], scene.rule.leaf,
                              scene.keys[batch].boundary, step, scene.noise_strips[item / kStripLanes],
                              int(item % kStripLanes));
  }
};

/// Item i takes words i, i + threads, ... of each copy.
struct CopyTask {
  Range copies;
  bool with_leaves;
  i64 threads;

  ERGODIC_INLINE i64 items() const { return copies.empty() ? 0 : threads; }
  ERGODIC_INLINE void operator()(const Scene& scene, i64 batch, u64 item) const {
    for (i64 index = copies.first; index < copies.last; ++index) {
      const FaceCopy copy = scene.copies[index];
      const u32* noise = with_leaves && copy.noise >= 0 ? scene.noise_of(batch) : nullptr;
      for (auto word = i64(item); word < copy.count[0] * copy.count[1]; word += threads) {
        const i64 row = copy.count[1] == 1 ? 0 : word / copy.count[0];
        one_lane::copy_word(scene.buffer(batch), noise, copy, row, word - row * copy.count[0]);
      }
    }
  }
};

template <int kDimension, Rule::Kind kKind>
struct UpdateTask {
  Range strips;
  i64 step;
  int colour;

  ERGODIC_INLINE i64 items() const { return strips.size() * kStripLanes; }
  ERGODIC_INLINE void operator()(const Scene& scene, i64 batch, u64 item) const {
    one_lane::update_lanes<kDimension, kKind>(scene.buffer(batch), scene.stencils[colour], scene.rule,
                                              scene.keys[batch].step, step, strips.first + i64(item / kStripLanes),
                                              int(item % kStripLanes));
  }
};

/// A warp counts a piece. All its threads call `Device::add` together, for one tally.
template <int kDimension, class Device>
struct CountTask {
  static constexpr int kWarp = 32;

  i64 pieces;
  Tally* tallies;

  ERGODIC_INLINE i64 items() const { return pieces * kWarp; }
  ERGODIC_INLINE void operator()(const Scene& scene, i64 batch, u64 item) const {
    const one_lane::Counting counting{scene.buffer(batch),   scene.stencils,    scene.masks,
                                      scene.chains_per_word, int(item % kWarp), kWarp};
    const SiteMasks::Piece piece = scene.pieces[item / kWarp];
    one_lane::count_piece<kDimension>(counting, piece, [&](int chain, u32 unequal_bonds, u32 up_spins) {
      Tally& tally = tallies[batch * scene.chains_per_word + chain];
      Device::add(tally.unequal_bonds, unequal_bonds);
      Device::add(tally.up_spins, up_spins);
    });
  }
};

/// The stages of `sweep_once`, for one thread of a block that has a batch to itself.
template <int kDimension, Rule::Kind kKind, class Device>
struct BlockCrew {
  const Scene& scene;
  i64 batch;
  int thread;
  int threads;

  ERGODIC_INLINE void draw_leaves(i64 step, int colour) const {
    run(LeavesTask{scene.noise_strip_count, step, colour});
  }
  ERGODIC_INLINE void copy(Range copies, bool with_leaves) const { run(CopyTask{copies, with_leaves, threads}); }
  ERGODIC_INLINE void update(i64 step, int colour) const {
    run(UpdateTask<kDimension, kKind>{scene.strips, step, colour});
  }

  template <class Task>
  ERGODIC_INLINE void run(const Task& task) const {
    if (task.items() == 0) return;
    for (int item = thread; item < task.items(); item += threads) task(scene, batch, item);
    Device::block_barrier();
  }
};

/// Whole sweeps of a small lattice by one block of threads, which saves a launch per stage.
template <int kDimension, Rule::Kind kKind, class Device>
struct SweepsTask {
  Range steps;

  ERGODIC_INLINE void operator()(const Scene& scene, i64 batch, int thread, int threads) const {
    const BlockCrew<kDimension, kKind, Device> crew{scene, batch, thread, threads};
    for (i64 step = steps.first; step < steps.last; ++step) sweep_once(crew, scene.stages, step);
  }
};

}  // namespace ergodic::ising
