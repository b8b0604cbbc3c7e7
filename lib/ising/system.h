#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/core/integers.h"

namespace ergodic::ising {

struct Lattice {
  std::vector<i64> sides;
  bool periodic = true;

  /// From a text such as 64x64.
  static Lattice parse(std::string_view size, bool periodic = true);

  int dimension() const { return int(sides.size()); }
  i64 sites() const;
  i64 longest_side() const;
  std::string name() const;

  /// A periodic side of 2 has double bonds.
  i64 bonds() const;
};

enum class Update { kHeatBath, kMetropolis, kSingleSite };

/// H = -sum s_i s_j - field * sum s_i, with weight exp(-beta H).
struct System {
  Lattice lattice;
  double beta = 0;
  double field = 0;
};

/// What is measured beyond the tally.
struct Measures {
  bool structure_factor = false;
};

/// The energy and the magnetization follow from these two counts.
struct Tally {
  i64 unequal_bonds = 0;
  i64 up_spins = 0;
};

}  // namespace ergodic::ising
