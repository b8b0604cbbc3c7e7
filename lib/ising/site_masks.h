#pragma once

#include <array>
#include <span>
#include <vector>

#include "lib/ising/layout.h"

namespace ergodic::ising {

/// Which bits of some layers are sites, rather than ghosts or padding. Layers that look alike share their
/// masks.
struct SiteMasks {
  /// Few enough words that counts fit in 16 bits per lane, even with one lane.
  static constexpr i64 kPieceWords = 1024;

  /// Words of both colours. Its masks go on with zeros to a whole number of vectors.
  struct Piece {
    Range words;
    i64 first_mask = 0;
  };

  SiteMasks(const Layout& layout, Range layers);

  /// Clears all but the sites in a copy of the words from `first_word` on.
  void keep_sites(int colour, i64 first_word, std::span<u32> words) const;

  std::vector<Piece> pieces;
  std::array<std::vector<u32>, 2> masks;
};

}  // namespace ergodic::ising
