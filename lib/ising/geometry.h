#pragma once

#include <array>

#include "lib/ising/borders.h"
#include "lib/ising/site_masks.h"

namespace ergodic::ising {

/// What a kernel needs to find the words of one colour and their neighbours in a buffer.
struct Stencil {
  i64 self = 0;                    ///< the buffer index of word 0
  std::array<i64, 6> neighbour{};  ///< the same for its neighbours: after and before it on each axis in turn
  i64 end = 0;                     ///< the word at which updates stop
  u64 first_place = 0;             ///< of the random streams
};

/// One rank's part of a layout, shared by all batches of a point.
struct Geometry {
  Geometry(const Layout& layout, int part, int parts)
      : layout(layout),
        storage(layout, layout.part(part, parts)),
        borders(layout, storage, part, parts),
        sites(layout, storage.layers) {
    for (int colour = 0; colour < 2; ++colour) {
      Stencil& stencil = stencils[colour];
      stencil.self = storage.origin[colour];
      for (int n = 0; n < 2 * layout.dimension; ++n) {
        stencil.neighbour[n] = storage.index(colour + (n % 2 == 0 ? 1 : -1) * layout.axes[n / 2].pitch);
      }
      stencil.end = round_up(storage.words.last, kStripLanes);
      stencil.first_place = u64(colour) << 63;
      noise_stencils[colour] = {.end = borders.noise_words, .first_place = stencil.first_place};
    }
  }

  Layout layout;
  Storage storage;
  Borders borders;
  SiteMasks sites;
  std::array<Stencil, 2> stencils;
  std::array<Stencil, 2> noise_stencils;  ///< for the separate buffer of noise that makes leaves
};

}  // namespace ergodic::ising
