#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "lib/core/bits.h"
#include "lib/core/math.h"
#include "lib/core/simd.h"
#include "lib/ising/flat/updater.h"

// Bonds along the first axis join sites into runs, which are numbered from 1 by counting their starts. The other bonds
// join runs in a forest whose links point to smaller numbers, so a cluster's root is its first run whatever the order
// of the joins. Run 0 stands for the field, and never flips.
namespace ergodic::ising {
namespace {

enum Use : u64 { kBonds = 0, kPins = 3, kCoins = 4 };

ERGODIC_INLINE u64 up_to_lowest(u64 bits) { return bits ^ (bits - 1); }

/// Rem's algorithm with splicing (Patwary, Blair and Manne 2010).
ERGODIC_INLINE void unite(u32* parents, u32 a, u32 b) {
  while (parents[a] != parents[b]) {
    if (parents[a] < parents[b]) std::swap(a, b);
    const u32 next = std::exchange(parents[a], parents[b]);
    if (next == a) return;
    a = next;
  }
}

template <bool kHasBitInstructions>
class Step {
 public:
  Step(const Bonding& bonding, const Turn& turn)
      : bonding_(bonding),
        turn_(turn),
        grid_(turn.grid),
        chunks_(turn.team.share(grid_.chunks())),
        words_(grid_.words_of(chunks_)),
        bonds_(turn.workspace.planes.data()),
        starts_(turn.workspace.planes[3]),
        coins_(turn.workspace.planes[4]),
        runs_before_(turn.workspace.runs_before.data() + 1),
        parents_(turn.workspace.parents.data()),
        flips_(turn.workspace.bytes.data()) {}

  ERGODIC_INLINE void take() {
    const Team& team = turn_.team;
    for (i64 chunk = chunks_.first; chunk < chunks_.last; ++chunk) draw_bonds(chunk);
    team.barrier();
    if (team.is_leader()) number_runs();
    team.barrier();
    const Range runs{runs_before_[words_.first] + 1, runs_before_[words_.last] + 1};
    std::iota(parents_ + runs.first, parents_ + runs.last, u32(runs.first));
    const Range inner{seam_of(words_).last, words_.last};
    if (grid_.axes.size() == 2) join_rows<1>(inner);
    if (grid_.axes.size() == 3) join_rows<2>(inner);
    const Range coin_chunks =
        team.share(grid_.chunks().within({0, ceil_div(runs_before_[grid_.words], 64 * Grid::kChunkWords)}));
    for (i64 chunk = coin_chunks.first; chunk < coin_chunks.last; ++chunk) {
      turn_.draw(nullptr, kCoins, chunk, &coins_[chunk * Grid::kChunkWords]);
    }
    team.barrier();
    if (team.is_leader()) join_the_rest();
    team.barrier();
    decide_flips(runs);
    team.barrier();
    flip_runs();
    team.barrier();
  }

 private:
  ERGODIC_INLINE void draw_bonds(i64 chunk) {
    const Range words = grid_.words_of({chunk, chunk + 1});
    const u64 invert = bonding_.bonds_unequal ? 0 : ~u64{0};
    const u64 free_edges = grid_.periodic ? 0 : ~u64{0};
    std::array<u64, Grid::kChunkWords> before;  // NOLINT(*-member-init)
    for (size_t a = 0; a < grid_.axes.size(); ++a) {
      // Bit i is the bond between site i and the one before it on this axis.
      u64* __restrict bonds = bonds_[a].data();
      turn_.draw(&bonding_.bond, kBonds + a, chunk, bonds + words.first);
      grid_.neighbours(turn_.spins, grid_.axes[a], false, words, before.data());
      for (i64 w = words.first; w < words.last; ++w) {
        bonds[w] &=
            (turn_.spins[w] ^ before[w - words.first] ^ invert) & grid_.all[w] & ~(grid_.axes[a].first[w] & free_edges);
      }
    }
    for (i64 w = words.first; w < words.last; ++w) starts_[w] = grid_.all[w] & (~bonds_[0][w] | grid_.axes[0].first[w]);
  }

  ERGODIC_INLINE void number_runs() {
    u32 runs = runs_before_[-1] = runs_before_[0] = 0;
    for (i64 w = 0; w < grid_.words; ++w) runs_before_[w + 1] = runs += std::popcount(starts_[w]);
    parents_[0] = flips_[0] = 0;
  }

  /// The first words of a thread's share, whose bonds may reach the runs of another thread.
  Range seam_of(Range words) const {
    const i64 reach =
        grid_.axes.size() > 1 && words.first > 0 ? (grid_.axes.back().stride + grid_.axes[0].side) / 64 + 2 : 0;
    return words.within({words.first, words.first + reach});
  }

  /// The runs that start before a site, which may be up to a word before the first.
  ERGODIC_INLINE u32 runs_before(i64 site) const {
    return runs_before_[site >> 6] + std::popcount(starts_[site >> 6] & ((u64{1} << (site & 63)) - 1));
  }

  template <class Partner>
  ERGODIC_INLINE void join_each(i64 word, u64 sites, Partner run_joined_to) {
    for (; sites != 0; sites &= sites - 1) {
      const i64 site = 64 * word + std::countr_zero(sites);
      unite(parents_, runs_before(site + 1), run_joined_to(site));
    }
  }

  /// A run's first bond finds it still alone, so that it can be linked without a search.
  template <size_t kCrossAxes>
  ERGODIC_INLINE void join_rows(Range words) {
    u32* const parents = parents_;
    u64 borrow = 0;
    for (i64 w = std::max(words.first, grid_.axes[1].stride / 64); w < words.last; ++w) {
      const u64 starts = starts_[w];
      const u32 here = runs_before_[w];
      std::array<u64, kCrossAxes> bonds{};
      std::array<u64, kCrossAxes> their_starts{};
      std::array<u32, kCrossAxes> there{};
      u64 any = 0;
      for (size_t c = 0; c < kCrossAxes; ++c) {
        const Grid::Axis& axis = grid_.axes[c + 1];
        const i64 opposite = std::max<i64>(64 * w - axis.stride, -64);
        their_starts[c] = starts_.from(opposite);
        there[c] = runs_before(opposite);
        bonds[c] = bonds_[c + 1][w] & ~axis.first[w];
        bonds[c] &= ~(bonds[c] << 1 & ~starts & ~their_starts[c]);  // it would only close a square
        any |= bonds[c];
      }
      // Subtracting its start clears the lowest marked bit of each run; its end is marked so that there is one.
      const u64 marked = any | starts >> 1 | starts_[w + 1] << 63;
      const u64 rest = marked - starts - borrow;
      borrow = u64(marked < starts || marked - starts < borrow);
      u64 firsts = any & ~rest;
      for (size_t c = 0; c < kCrossAxes; ++c) {
        const u64 mine = firsts & bonds[c];
        firsts ^= mine;
        bonds[c] ^= mine;
        for (u64 left = mine; left != 0; left &= left - 1) {
          const u64 below = up_to_lowest(left);
          parents[here + std::popcount(starts & below)] = parents[there[c] + std::popcount(their_starts[c] & below)];
        }
      }
      for (size_t c = 0; c < kCrossAxes; ++c) {
        for (u64 left = bonds[c]; left != 0; left &= left - 1) {
          const u64 below = up_to_lowest(left);
          unite(parents, here + std::popcount(starts & below), there[c] + std::popcount(their_starts[c] & below));
        }
      }
    }
  }

  /// The seams between threads, the bonds around the torus, and the field.
  ERGODIC_INLINE void join_the_rest() {
    for (size_t a = 0; a < grid_.axes.size(); ++a) {
      const Grid::Axis& axis = grid_.axes[a];
      for (int thread = 1; thread < turn_.team.size() && a > 0; ++thread) {
        const Range seam = seam_of(grid_.words_of(grid_.chunks().part(thread, turn_.team.size())));
        for (i64 w = seam.first; w < seam.last; ++w) {
          join_each(w, bonds_[a][w] & ~axis.first[w], [&](i64 site) { return runs_before(site - axis.stride + 1); });
        }
      }
      const i64 last = a + 1 == grid_.axes.size() ? ceil_div(axis.stride, 64) : grid_.words;
      for (i64 w = 0; w < last && grid_.periodic; ++w) {
        join_each(w, bonds_[a][w] & axis.first[w], [&](i64 site) { return runs_before(site + axis.span() + 1); });
      }
    }
    std::array<u64, Grid::kChunkWords> pins;  // NOLINT(*-member-init)
    for (i64 chunk = 0; chunk < grid_.chunks().last && bonding_.has_field; ++chunk) {
      turn_.draw(&bonding_.pin, kPins, chunk, pins.data());
      const Range words = grid_.words_of({chunk, chunk + 1});
      for (i64 w = words.first; w < words.last; ++w) {
        const u64 favoured = (bonding_.pins_up ? turn_.spins[w] : ~turn_.spins[w]) & grid_.all[w];
        join_each(w, pins[w - words.first] & favoured, [](i64 /*site*/) { return 0U; });
      }
    }
  }

  /// A root takes its own coin, and any other run that of its parent, which comes before it.
  ERGODIC_INLINE void decide_flips(Range runs) {
    const u32* const parents = parents_;
    std::uint8_t* const flips = flips_;
    i64 run = runs.first;
    for (; run + 8 <= runs.last; run += 8) {
      const u64 bytes = bits_to_bytes(coins_.from(run - 1));
      std::memcpy(flips + run, &bytes, 8);
    }
    for (; run < runs.last; ++run) flips[run] = std::uint8_t(coins_.at(run - 1));
    const u32 first = runs.first == 1 ? 0 : u32(runs.first);
    for (run = runs.first; run < runs.last; ++run) {
      u32 parent = parents[run];
      if (parent >= first) [[likely]] {
        flips[run] = flips[parent];
        continue;
      }
      while (parents[parent] != parent) parent = parents[parent];
      flips[run] = std::uint8_t(parent > 0 && coins_.at(parent - 1));
    }
  }

  /// Marks where the flips change from run to run, and sums those changes along the word.
  ERGODIC_INLINE void flip_runs() {
    for (i64 w = words_.first; w < words_.last; ++w) {
      const std::uint8_t* flips = flips_ + runs_before_[w];
      const u64 of_runs = bytes_to_bits(flips + 1);
      u64 changes = deposit<kHasBitInstructions>(of_runs ^ (of_runs << 1 | *flips), starts_[w]) ^ *flips;
      for (int shift = 1; shift < 64; shift *= 2) changes ^= changes << shift;
      turn_.spins[w] ^= changes & grid_.all[w];
    }
  }

  const Bonding& bonding_;
  const Turn& turn_;
  const Grid& grid_;
  Range chunks_;
  Range words_;
  Bits* bonds_;
  Bits& starts_;
  Bits& coins_;
  u32* runs_before_;
  u32* parents_;
  std::uint8_t* flips_;
};

Odds odds_of_bond(double coupling) { return Odds(~to_probability(reproducible::exp(-2 * std::abs(coupling)))); }

}  // namespace

Bonding::Bonding(const System& system)
    : bond(odds_of_bond(system.beta)),
      pin(odds_of_bond(system.beta * system.field)),
      has_field(system.beta * system.field != 0),
      bonds_unequal(system.beta < 0),
      pins_up(system.beta * system.field > 0),
      field_cost(2 * system.beta * system.field) {}

void swendsen_wang(const Bonding& bonding, const Turn& turn) {
  if (turn.team.is_leader()) turn.workspace.fit_sites(turn.grid);
  turn.team.barrier();
  with_best_instructions([&](auto has_bit_instructions)
                             ERGODIC_INLINED { Step<has_bit_instructions>(bonding, turn).take(); });
}

}  // namespace ergodic::ising
