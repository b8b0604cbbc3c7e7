#pragma once

#include <array>
#include <string>
#include <string_view>

#include "lib/ising/system.h"

// How a batch of chains lies in memory, one bit per spin.
//
// One axis of the lattice is cut into slabs, and the slabs are stacked into the bits of 32-bit cells: bit
// `slab * chains_per_word + chain`. The cells form a small lattice of their own, with a ghost cell at both ends
// of every axis. All pitches are odd, so a cell's colour is the parity of its number, and its neighbours lie at
// fixed offsets in the array of the other colour. A half-sweep is then one flat loop for any shape, and every
// kind of boundary is a way to fill the ghosts (borders.h).
namespace ergodic::ising {

/// Lane i of a strip is one random stream, which serves words i, i + kStripLanes, ... of the strip. Both
/// constants decide the draws.
inline constexpr int kStripLanes = 16;
inline constexpr int kStripWords = 32 * kStripLanes;

/// The choices behind a layout. They decide the draws, so a run stores them.
struct Packing {
  std::array<int, 3> order{0, 1, 2};  ///< the lattice's axes, from the fastest in memory to the slowest
  int folded = 0;                     ///< the place in `order` of the axis that is cut into slabs
  int chains_per_word = 1;            ///< a power of two

  /// As in "yX/4": the axes in order, the folded one in capitals, then the chains per word.
  std::string name(int dimension) const;
  static Packing parse(std::string_view name, int dimension);
};

struct Axis {
  i64 side = 1;   ///< in sites
  i64 cells = 1;  ///< even, if there are several slabs
  i64 pitch = 1;
  int slabs = 1;

  /// The cell of the last site. In later cells the last slab is padding.
  i64 last_cell() const { return (side - 1) % cells; }
};

struct Layout {
  Layout(const Lattice& lattice, const Packing& packing);

  int dimension;
  bool periodic;
  int chains_per_word;
  std::array<int, 3> order;
  std::array<Axis, 3> axes;  ///< from the fastest in memory

  /// Its cells are called layers.
  const Axis& slowest() const { return axes[dimension - 1]; }
  Range all_layers() const { return {0, slowest().cells}; }

  /// The words of either colour that hold these layers, which start at an even one.
  Range words(Range layers) const {
    return {layers.first * slowest().pitch / 2, ceil_div(layers.last * slowest().pitch, 2)};
  }

  /// The bits of a cell that lie in these slabs of the axis.
  u32 slab_bits(const Axis& axis, Range slabs) const;

  /// The bits of a cell that belong to the chains whose bits are set in `chains`.
  u32 chain_bits(u32 chains) const;

  /// How many ranks may share the lattice, each with whole layers, and the layers of one of them.
  i64 most_parts() const;
  Range part(int index, int parts) const;
};

/// The packing with the fastest sweep. It depends on nothing but these arguments.
Packing choose_packing(const Lattice& lattice, i64 chains);

}  // namespace ergodic::ising
