#include <algorithm>
#include <cmath>
#include <cstring>

#include "lib/core/bits.h"
#include "lib/core/simd.h"
#include "lib/ising/flat/updater.h"
#include "lib/random/random.h"

// A site is a byte: its spin in bit 0, and in bits 1 to 6 the edges that it lies on, which choose the offsets of its
// neighbours. Across a free edge the offset is 0. Spins are flipped as they join, which in a ferromagnet keeps them
// from joining again; otherwise bit 7 marks them.
namespace ergodic::ising {
namespace {

constexpr u64 kBondUse = 8;
constexpr u64 kSeedPlace = u64{9} << 28;
constexpr u32 kMark = 0x80;

template <int kDimension, bool kBondsUnequal>
class Grower {
 public:
  ERGODIC_INLINE Grower(const Bonding& bonding, const Turn& turn)
      : bonding_(bonding),
        turn_(turn),
        random_(turn.key, turn.step, kSeedPlace),
        sites_(turn.workspace.bytes.data()),
        queue_(turn.workspace.parents.data()),
        buffer_bytes_(u32(std::min<i64>(sizeof buffer_, round_up(turn.grid.sites, 64)))),
        used_(buffer_bytes_) {
    const Grid& grid = turn.grid;
    for (size_t edges = 0; edges < offsets_.size(); ++edges) {
      for (size_t n = 0; n < kNeighbours; ++n) {
        const Grid::Axis& axis = grid.axes[n / 2];
        const i64 offset = (edges >> n & 1) == 0 ? axis.stride : -axis.span() * i64(grid.periodic);
        offsets_[edges][n] = u32(n % 2 == 0 ? offset : -offset);
      }
    }
    for (i64 site = 0; site < grid.sites; site += 8) {
      const auto spread = [&](const Bits& bits) { return bits_to_bytes(bits[site >> 6] >> (site & 63)); };
      u64 bytes = spread(turn.spins);
      for (int a = 0; a < kDimension; ++a) {
        bytes |= spread(grid.axes[a].last) << (2 * a + 1) | spread(grid.axes[a].first) << (2 * a + 2);
      }
      std::memcpy(sites_ + site, &bytes, 8);
    }
  }

  ERGODIC_INLINE WolffWork step(i64 most_clusters, i64 most_sites) {
    WolffWork work;
    // At beta 0 every cluster is one spin, and a fixed number of them would keep the parity of the up spins.
    if (most_clusters > 1 && random_.coin()) --most_clusters;
    for (; work.clusters < most_clusters && work.sites < most_sites; ++work.clusters) work.sites += flip_cluster();
    for (i64 w = 0; 64 * w < turn_.grid.sites; ++w) turn_.spins[w] = bytes_to_bits(sites_ + 64 * w) & turn_.grid.all[w];
    return work;
  }

 private:
  static constexpr size_t kNeighbours = 2 * size_t{kDimension};
  static constexpr u32 kJoined = kBondsUnequal ? kMark + 1 : 1;

  /// With a field the flip is a Metropolis proposal. A ferromagnet's cost only grows, so it can be given up early.
  ERGODIC_INLINE u32 flip_cluster() {
    queue_[0] = random_.below(u32(turn_.grid.sites));
    const u32 spin = sites_[queue_[0]] & 1;
    const double allowed = bonding_.has_field ? -reproducible::log(random_.uniform()) : 0;
    const double site_cost = spin == 1 ? bonding_.field_cost : -bonding_.field_cost;
    const u32 size = grow(spin, u32(!kBondsUnequal && site_cost > 0 ? std::min(allowed / site_cost, 4e9) : 4e9));
    const std::span members(queue_, size);
    double cost = site_cost * size;
    if (kBondsUnequal) {
      i64 were_up = 0;
      for (const u32 site : members) were_up += ~(sites_[site] ^= kMark) & 1;
      cost = bonding_.field_cost * double(2 * were_up - size);
    }
    if (cost > allowed) std::ranges::for_each(members, [&](u32 site) { sites_[site] ^= 1; });
    return size;
  }

  ERGODIC_INLINE u32 grow(u32 spin, u32 most) {
    std::uint8_t* const sites = sites_;
    u32* const queue = queue_;
    const auto* random_bytes = reinterpret_cast<const std::uint8_t*>(buffer_.data());
    const u32 buffer_bytes = buffer_bytes_;
    sites[queue[0]] ^= kJoined;
    u32 size = 1;
    u32 used = used_;
    for (u32 next = 0; next < size && size <= most; ++next) {
      if (used == buffer_bytes) {
        fill_bernoulli(bonding_.bond, turn_.key, turn_.step, Turn::chunk_address(kBondUse, chunk_++),
                       std::span(buffer_).first(buffer_bytes / 4));
        used = 0;
      }
      const u32 site = queue[next];
      const u32 own = sites[site];
      const auto& offsets = offsets_[own >> 1 & (offsets_.size() - 1)];
      const u32 bonds = random_bytes[used++];
      const u32 unreached = kBondsUnequal ? ~own : ~spin;
      ERGODIC_UNROLL
      for (size_t n = 0; n < kNeighbours; ++n) {
        const u32 neighbour = site + offsets[n];
        const u32 theirs = sites[neighbour];
        const u32 joins = (theirs ^ unreached) & bonds >> n & (kBondsUnequal ? ~theirs >> 7 & 1 : 1);
        queue[size] = neighbour;
        sites[neighbour] = std::uint8_t(theirs ^ joins * kJoined);
        size += joins;
      }
    }
    used_ = used;
    return size;
  }

  const Bonding& bonding_;
  const Turn& turn_;
  Random random_;
  std::uint8_t* sites_;
  u32* queue_;
  std::array<std::array<u32, kNeighbours>, size_t{1} << kNeighbours> offsets_{};
  std::array<u32, 1024> buffer_;  // NOLINT(*-member-init): a byte of bonds for each site that is visited
  u32 buffer_bytes_;
  u32 used_;
  i64 chunk_ = 0;
};

template <int kDimension>
WolffWork step_in(const Bonding& bonding, const Turn& turn, i64 most_clusters, i64 most_sites) {
  WolffWork work;
  with_best_instructions([&](auto /*has_bit_instructions*/) ERGODIC_INLINED {
    work = bonding.bonds_unequal ? Grower<kDimension, true>(bonding, turn).step(most_clusters, most_sites)
                                 : Grower<kDimension, false>(bonding, turn).step(most_clusters, most_sites);
  });
  return work;
}

}  // namespace

WolffWork wolff(const Bonding& bonding, const Turn& turn, WolffMemory& memory, bool learns) {
  constexpr i64 kNoLimit = std::numeric_limits<i64>::max();
  turn.workspace.fit_sites(turn.grid);
  const i64 sites = turn.grid.sites;
  const auto step = std::array{step_in<1>, step_in<2>, step_in<3>}[turn.grid.axes.size() - 1];
  if (!learns)
    return step(bonding, turn, std::max<i64>(2, std::llround(double(sites) * memory.clusters / memory.sites)),
                kNoLimit);
  const WolffWork work = step(bonding, turn, kNoLimit, sites);
  constexpr double kKept = 15.0 / 16;
  memory = {kKept * memory.sites + double(work.sites), kKept * memory.clusters + double(work.clusters)};
  return work;
}

}  // namespace ergodic::ising
