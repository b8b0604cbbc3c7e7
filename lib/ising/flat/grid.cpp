#include "lib/ising/flat/grid.h"

#include <algorithm>
#include <bit>

#include "lib/core/simd.h"

namespace ergodic::ising {
namespace {

/// Adds to `to` the spins that lie `offset` further on, at the sites of `mask ^ invert`.
ERGODIC_INLINE void add_shifted(const Bits& spins, i64 words, i64 offset, const Bits& mask, u64 invert, Range some,
                                u64* __restrict to) {
  const i64 whole = offset >> 6;
  const auto part = int(offset & 63);
  const Range inside = some.within({-1 - whole, words - whole});
  const u64* from = spins.data();
  const u64* under = mask.data();
  for (i64 w = inside.first; w < inside.last; ++w) {
    to[w - some.first] |= (from[w + whole] >> part | from[w + whole + 1] << 1 << (63 - part)) & (under[w] ^ invert);
  }
}

ERGODIC_INLINE void find_neighbours(const Grid& grid, const Bits& spins, const Grid::Axis& axis, bool is_after,
                                    Range some, u64* to) {
  const Bits& edge = is_after ? axis.last : axis.first;
  const i64 sign = is_after ? 1 : -1;
  std::fill_n(to, some.size(), 0);
  add_shifted(spins, grid.words, sign * axis.stride, edge, ~u64{0}, some, to);
  add_shifted(spins, grid.words, -sign * axis.span(), edge, 0, some, to);
}

ERGODIC_INLINE Tally count_up(const Grid& grid, const Bits& spins, Range some) {
  Tally tally;
  std::array<u64, Grid::kChunkWords> before;  // NOLINT(*-member-init)
  for (i64 first = some.first; first < some.last; first += Grid::kChunkWords) {
    const Range chunk = some.within({first, first + Grid::kChunkWords});
    for (i64 w = chunk.first; w < chunk.last; ++w) tally.up_spins += std::popcount(spins[w]);
    for (const Grid::Axis& axis : grid.axes) {
      find_neighbours(grid, spins, axis, false, chunk, before.data());
      const u64 free_edges = grid.periodic ? 0 : ~u64{0};
      for (i64 w = chunk.first; w < chunk.last; ++w) {
        tally.unequal_bonds +=
            std::popcount((spins[w] ^ before[w - first]) & grid.all[w] & ~(axis.first[w] & free_edges));
      }
    }
  }
  return tally;
}

}  // namespace

Grid::Grid(const Lattice& lattice)
    : periodic(lattice.periodic), sites(lattice.sites()), words(words_for(lattice)), all(words), odd(words) {
  std::stable_sort(order.begin(), order.begin() + lattice.dimension(),
                   [&](int a, int b) { return lattice.sides[a] < lattice.sides[b]; });
  i64 stride = 1;
  for (int a = 0; a < lattice.dimension(); stride *= axes[a++].side) {
    axes.push_back({lattice.sides[order[a]], stride, Bits(words), Bits(words)});
  }
  std::array<i64, 3> at{};
  for (i64 site = 0; site < sites; ++site) {
    const auto mark = [&](Bits& bits, bool is_set) { bits[site >> 6] |= u64(is_set) << (site & 63); };
    mark(all, true);
    mark(odd, (at[0] + at[1] + at[2]) % 2 == 1);
    for (size_t a = 0; a < axes.size(); ++a) {
      mark(axes[a].first, at[a] == 0);
      mark(axes[a].last, at[a] + 1 == axes[a].side);
    }
    for (size_t a = 0; a < axes.size() && ++at[a] == axes[a].side; ++a) at[a] = 0;
  }
}

void Grid::neighbours(const Bits& spins, const Axis& axis, bool is_after, Range some, u64* to) const {
  with_best_instructions([&](auto /*has_bit_instructions*/)
                             ERGODIC_INLINED { find_neighbours(*this, spins, axis, is_after, some, to); });
}

Tally Grid::tally(const Bits& spins, Range some) const {
  Tally tally;
  with_best_instructions([&](auto /*has_bit_instructions*/) ERGODIC_INLINED { tally = count_up(*this, spins, some); });
  return tally;
}

void Grid::count_layers(const Bits& spins, std::span<i64> counts) const {
  with_best_instructions([&](auto /*has_bit_instructions*/) ERGODIC_INLINED {
    const i64 area = axes.back().stride;
    for (i64 layer = 0; layer < axes.back().side; ++layer) {
      i64 count = 0;
      for (i64 done = 0; done < area; done += 64) {
        count += std::popcount(spins.from(layer * area + done) << std::max<i64>(0, done + 64 - area));
      }
      counts[layer] = count;
    }
  });
}

}  // namespace ergodic::ising
