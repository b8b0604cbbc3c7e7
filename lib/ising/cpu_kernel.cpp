#include "lib/ising/cpu_kernel.h"

#include <algorithm>

#include "lib/ising/scalar_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/ising/cpu_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ergodic::ising::HWY_NAMESPACE {

#include "lib/random/vector_word-inl.h"
// After the Word that it works on.
#include "lib/ising/kernel-inl.h"

template <int kDimension, Rule::Kind kKind>
HWY_NOINLINE void update_strips_by(u32* buffer, const Stencil& stencil, const Rule& rule, Key key, i64 step,
                                   Range strips) {
  for (i64 strip = strips.first; strip < strips.last; ++strip) {
    for (int lane = 0; lane < kStripLanes; lane += kWordLanes) {
      update_lanes<kDimension, kKind>(buffer, stencil, rule, key, step, strip, lane);
    }
  }
}

void update_strips(u32* buffer, const Stencil& stencil, const Rule& rule, Key key, i64 step, Range strips) {
  with_constants(rule, [&]<int kDimension, Rule::Kind kKind>() {
    update_strips_by<kDimension, kKind>(buffer, stencil, rule, key, step, strips);
  });
}

void randomise_strip(u32* buffer, const Stencil& stencil, const Odds& odds, Key key, i64 step, i64 strip) {
  for (int lane = 0; lane < kStripLanes; lane += kWordLanes) {
    randomise_lanes(buffer, stencil, odds, key, step, strip, lane);
  }
}

HWY_INLINE void copy_row(u32* buffer, const u32* noise, const FaceCopy& copy, i64 row, Range columns) {
  if (copy.stride[0] == 1 && columns.size() >= kWordLanes) {
    // The last vector may overlap the one before; a second copy changes nothing.
    for (i64 column = columns.first; column < columns.last; column += kWordLanes) {
      copy_word(buffer, noise, copy, row, std::min(column, columns.last - kWordLanes));
    }
  } else {
    for (i64 column = columns.first; column < columns.last; ++column) {
      one_lane::copy_word(buffer, noise, copy, row, column);
    }
  }
}

void copy_faces(u32* buffer, const u32* noise, std::span<const FaceCopy> copies, const Team& team) {
  // By value, since the compiler must assume that a store to the buffer changes what a reference points to.
  for (FaceCopy copy : copies) {
    const bool by_rows = copy.count[1] > 1;
    const Range rows = by_rows ? team.share({0, copy.count[1]}) : Range{0, 1};
    const Range columns = by_rows ? Range{0, copy.count[0]} : team.share({0, copy.count[0]});
    for (i64 row = rows.first; row < rows.last; ++row) {
      copy_row(buffer, copy.noise < 0 ? nullptr : noise, copy, row, columns);
    }
  }
}

template <int kDimension>
void count_pieces_in(const u32* buffer, const Geometry& geometry, Range pieces, Tally* tallies) {
  const auto& masks = geometry.sites.masks;
  const Counting counting{
      buffer, geometry.stencils, {masks[0].data(), masks[1].data()}, geometry.layout.chains_per_word, 0, kWordLanes};
  for (i64 piece = pieces.first; piece < pieces.last; ++piece) {
    count_piece<kDimension>(counting, geometry.sites.pieces[piece], [&](int chain, u32 unequal_bonds, u32 up_spins) {
      tallies[chain].unequal_bonds += unequal_bonds;
      tallies[chain].up_spins += up_spins;
    });
  }
}

void count_pieces(const u32* buffer, const Geometry& geometry, Range pieces, Tally* tallies) {
  constexpr std::array kByDimension = {count_pieces_in<1>, count_pieces_in<2>, count_pieces_in<3>};
  kByDimension[geometry.layout.dimension - 1](buffer, geometry, pieces, tallies);
}

}  // namespace ergodic::ising::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ergodic::ising {

HWY_EXPORT(update_strips);
HWY_EXPORT(randomise_strip);
HWY_EXPORT(copy_faces);
HWY_EXPORT(count_pieces);

void update_strips(u32* buffer, const Stencil& stencil, const Rule& rule, Key key, i64 step, Range strips) {
  HWY_DYNAMIC_DISPATCH(update_strips)(buffer, stencil, rule, key, step, strips);
}

void randomise_strip(u32* buffer, const Stencil& stencil, const Odds& odds, Key key, i64 step, i64 strip) {
  HWY_DYNAMIC_DISPATCH(randomise_strip)(buffer, stencil, odds, key, step, strip);
}

void copy_faces(u32* buffer, const u32* noise, std::span<const FaceCopy> copies, const Team& team) {
  HWY_DYNAMIC_DISPATCH(copy_faces)(buffer, noise, copies, team);
}

void count_pieces(const u32* buffer, const Geometry& geometry, Range pieces, Tally* tallies) {
  HWY_DYNAMIC_DISPATCH(count_pieces)(buffer, geometry, pieces, tallies);
}

}  // namespace ergodic::ising
#endif
