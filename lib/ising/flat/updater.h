#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/ising/flat/grid.h"
#include "lib/parallel/team.h"
#include "lib/random/bulk.h"

namespace ergodic::ising {

/// Memory that an update needs only during one step, so that chains can share it.
struct Workspace {
  void fit(const Grid& grid) {
    if (words == grid.words) return;
    words = grid.words;
    for (Bits& bits : planes) bits = Bits(words);
    runs_before.resize(words + 2);
  }

  void fit_sites(const Grid& grid) {
    const auto size = size_t(64 * grid.words + 128);
    if (parents.size() >= size) return;
    parents.resize(size);
    bytes.resize(size);
  }

  i64 words = 0;
  std::array<Bits, 5> planes;
  std::vector<u32> runs_before;
  std::vector<u32> parents;
  std::vector<std::uint8_t> bytes;
};

/// One update of one lattice. All threads of the team make the same calls.
struct Turn {
  /// Each use of random numbers in a step has its own addresses.
  static u64 chunk_address(u64 use, i64 chunk) { return use << 24 | u64(chunk); }

  /// Random bits for the words of a chunk, which are 1 with the given odds, or fair.
  void draw(const Odds* odds, u64 use, i64 chunk, u64* to) const {
    const std::span words(reinterpret_cast<u32*>(to), 2 * grid.words_of({chunk, chunk + 1}).size());
    odds == nullptr ? fill_random(key, step, chunk_address(use, chunk), words)
                    : fill_bernoulli(*odds, key, step, chunk_address(use, chunk), words);
  }

  const Grid& grid;
  Bits& spins;
  Key key;
  i64 step;
  const Team& team;
  Workspace& workspace;
};

/// The bonds of the cluster updates (Fortuin and Kasteleyn 1972). They join neighbours that their coupling favours:
/// equal ones, or for a negative beta unequal ones. So both updates are valid for any sign, even with frustration.
struct Bonding {
  explicit Bonding(const System& system);

  Odds bond;
  Odds pin;  ///< that the field holds a spin that it favours
  bool has_field;
  bool bonds_unequal;
  bool pins_up;
  double field_cost;  ///< in log weight, of turning an up spin down
};

/// Flips each cluster with probability 1/2, unless the field pins it (Swendsen and Wang 1987).
void swendsen_wang(const Bonding& bonding, const Turn& turn);

/// What a Wolff chain has learnt in warm-up about its clusters' size.
struct WolffMemory {
  double sites = 0;
  double clusters = 0;
};

struct WolffWork {
  i64 sites = 0;
  i64 clusters = 0;
};

/// Grows and flips single clusters (Wolff 1989), on one thread. While it learns, it stops after a lattice's worth of
/// sites, which biases the state; afterwards, after the number of clusters that this took on average.
WolffWork wolff(const Bonding& bonding, const Turn& turn, WolffMemory& memory, bool learns);

struct Rule;

/// Checkerboard sweeps, with the rule and the treatment of edges of the packed form (borders.h).
void sweep_locally(const Rule& rule, const Turn& turn, i64 sweeps);

}  // namespace ergodic::ising
