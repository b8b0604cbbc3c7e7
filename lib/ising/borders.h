#pragma once

#include <array>
#include <vector>

#include "lib/ising/layout.h"

// Boundaries, as copies between faces of a layout.
//
// Periodic edge: the ghost is the spin on the far side.
// Free edge: the ghost is a leaf, an extra spin bonded to the edge spin alone and drawn afresh before each use.
//   Summing a leaf out gives a constant, so the lattice keeps the law of free edges.
// Odd periodic side: the two faces that meet have one colour and must not change together. They take turns to
// rest:
//   after a half-sweep the resting face gets its old spins back from their ghosts.
namespace ergodic::ising {

/// Where one batch's share of the lattice lies in its buffer of words.
struct Storage {
  Storage(const Layout& layout, Range layers);

  Range layers;
  Range strips;               ///< those that touch the layers
  Range words;                ///< of either colour, in the layers
  std::array<i64, 2> origin;  ///< the buffer index that word 0 of each colour has, or would have
  i64 size;

  i64 index(i64 cell) const { return origin[cell & 1] + (cell >> 1); }
};

/// to = mask ? rotated(edge) ^ noise : rotated(inner), over a grid of words given by buffer indices.
struct FaceCopy {
  i64 to = 0;
  i64 edge = 0;
  i64 inner = 0;
  i64 noise = -1;  ///< negative if there are no leaves
  int edge_rotation = 0;
  int inner_rotation = 0;
  u32 mask = 0;
  std::array<i64, 2> count{1, 1};
  std::array<i64, 2> stride{1, 1};
  i64 noise_stride = 0;  ///< between rows; noise is consecutive within one
};

/// The order of the copies. Each range of them may be done in parallel. Arrays end with the colour being
/// updated.
struct CopyStages {
  using ByColour = std::array<Range, 2>;

  ByColour padding;  ///< ghosts that lie in the padding of the last slab
  ByColour ghosts;
  std::array<std::array<ByColour, 2>, 3> rest;  ///< by odd side, then by the end that rests
};

/// Words to send to, or receive from, the rank with the neighbouring layers.
struct Halo {
  int rank = 0;
  int tag = 0;
  Range words;
};

struct Borders {
  Borders(const Layout& layout, const Storage& storage, int part, int parts);

  std::vector<FaceCopy> copies;
  CopyStages stages{};
  i64 noise_words = 0;
  std::vector<i64> noise_strips;  ///< those that this part's copies read
  std::array<std::vector<Halo>, 2> sends;
  std::array<std::vector<Halo>, 2> receives;
  Range inner_strips;  ///< those that need no halo
};

/// Readies the ghosts that the spins of one colour see. Without leaves a free edge sees itself, as counting
/// needs.
ERGODIC_EITHER_SIDE
template <class Crew>
ERGODIC_INLINE void fill_ghosts(Crew& crew, const CopyStages& stages, int colour, bool with_leaves) {
  crew.copy(stages.padding[colour], with_leaves);
  crew.copy(stages.ghosts[colour], with_leaves);
}

/// One sweep. The crew does each stage in parallel, and ends it before the next begins.
ERGODIC_EITHER_SIDE
template <class Crew>
ERGODIC_INLINE void sweep_once(Crew& crew, const CopyStages& stages, i64 step) {
  for (int colour = 0; colour < 2; ++colour) {
    crew.draw_leaves(step, colour);
    fill_ghosts(crew, stages, colour, true);
    crew.update(step, colour);
    // Counting in binary frees every corner of the lattice in turn.
    for (int side = 0; side < 3; ++side) crew.copy(stages.rest[side][step >> side & 1][colour], false);
  }
}

}  // namespace ergodic::ising
