#include <algorithm>

#include "lib/ising/cpu_kernel.h"
#include "lib/ising/flat/updater.h"

// The kernel redraws all spins of a chunk from copies of their neighbours, and we keep those of one colour.
namespace ergodic::ising {
namespace {

constexpr i64 kChunk = Grid::kChunkWords;
constexpr u64 kFirstUse = 16;  // after those of the cluster updates

static_assert(2 * kChunk <= kStripWords);

class HalfSweep {
 public:
  HalfSweep(const Rule& rule, const Turn& turn, i64 sweep, i64 number, int colour)
      : rule_(rule),
        turn_(turn),
        grid_(turn.grid),
        use_(kFirstUse + 4 * (2 * sweep + colour)),
        number_(number),
        colour_(colour) {}

  void update(i64 chunk, Bits& updated) {
    const Range words = grid_.words_of({chunk, chunk + 1});
    std::copy_n(turn_.spins.data() + words.first, words.size(), buffer_.begin());
    Stencil stencil{.end = 2 * words.size(), .first_place = Turn::chunk_address(use_, chunk) * kBulkLanes};
    for (size_t n = 0; n < 2 * grid_.axes.size(); ++n) {
      stencil.neighbour[n] = 2 * kChunk * i64(n + 1);
      grid_.neighbours(turn_.spins, grid_.axes[n / 2], n % 2 == 0, words, &buffer_[kChunk * (n + 1)]);
    }
    for (size_t a = 0; a < grid_.axes.size() && !grid_.periodic; ++a) add_leaves(a, chunk, words);
    update_strips(reinterpret_cast<u32*>(buffer_.data()), stencil, rule_, turn_.key, turn_.step, {0, 1});

    u64* mask = &buffer_[kChunk];
    const u64 colour = colour_ == 0 ? ~u64{0} : 0;
    for (i64 w = words.first; w < words.last; ++w) mask[w - words.first] = grid_.all[w] & (grid_.odd[w] ^ colour);
    for (size_t a = 0; a < grid_.axes.size(); ++a) {
      if (!grid_.periodic || grid_.axes[a].side % 2 == 0) continue;
      const Bits& resting = (number_ >> a & 1) == 0 ? grid_.axes[a].first : grid_.axes[a].last;
      for (i64 w = words.first; w < words.last; ++w) mask[w - words.first] &= ~resting[w];
    }
    for (i64 w = words.first; w < words.last; ++w) {
      updated[w] = turn_.spins[w] ^ ((turn_.spins[w] ^ buffer_[w - words.first]) & mask[w - words.first]);
    }
  }

 private:
  void add_leaves(size_t a, i64 chunk, Range words) {
    u64* noise = &buffer_[7 * kChunk];
    turn_.draw(&rule_.leaf, use_ + 1 + a, chunk, noise);
    for (size_t side = 0; side < 2; ++side) {
      const Bits& edge = side == 0 ? grid_.axes[a].last : grid_.axes[a].first;
      u64* neighbours = &buffer_[kChunk * (2 * a + side + 1)];
      for (i64 i = 0; i < words.size(); ++i)
        neighbours[i] ^= (neighbours[i] ^ buffer_[i] ^ noise[i]) & edge[words.first + i];
    }
  }

  const Rule& rule_;
  const Turn& turn_;
  const Grid& grid_;
  u64 use_;
  i64 number_;
  int colour_;
  alignas(64) std::array<u64, 8 * kChunk> buffer_;  // NOLINT(*-member-init): the spins, six neighbours and noise
};

}  // namespace

void sweep_locally(const Rule& rule, const Turn& turn, i64 sweeps) {
  const Range chunks = turn.team.share(turn.grid.chunks());
  const Range words = turn.grid.words_of(chunks);
  Bits& updated = turn.workspace.planes[0];
  for (i64 sweep = 0; sweep < sweeps; ++sweep) {
    for (int colour = 0; colour < 2; ++colour) {
      // The resting faces go by a hash, so that no rhythm of steps and swaps can keep a site at rest.
      const auto number = i64((u64(turn.step * sweeps + sweep) * 0x9E3779B97F4A7C15) >> 40);
      HalfSweep half(rule, turn, sweep, number, colour);
      for (i64 chunk = chunks.first; chunk < chunks.last; ++chunk) half.update(chunk, updated);
      turn.team.barrier();
      std::copy_n(updated.data() + words.first, std::max<i64>(words.size(), 0), turn.spins.data() + words.first);
      turn.team.barrier();
    }
  }
}

}  // namespace ergodic::ising
