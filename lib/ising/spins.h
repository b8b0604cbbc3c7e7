#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "lib/ising/geometry.h"
#include "lib/ising/rule.h"
#include "lib/parallel/team.h"
#include "lib/parallel/world.h"
#include "lib/random/address.h"

namespace ergodic::ising {

struct BatchKeys {
  Key start;
  Key step;
  Key boundary;
};

/// word = (word & keep) ^ flip, for each word of a batch.
struct Repaint {
  u32 keep = ~0U;
  std::array<u32, 2> flip{};  ///< by colour
};

/// What it takes to make Spins.
struct SpinsPlan {
  std::shared_ptr<const Geometry> geometry;
  Rule rule;
  std::vector<BatchKeys> keys;  ///< one per batch
  Group* sharers = nullptr;     ///< the ranks that hold the geometry's parts
};

/// The packed spins of some batches, in the memory of the processor that updates them. Every thread of the team
/// calls the functions that take one.
class Spins {
 public:
  virtual ~Spins() = default;

  virtual void randomise(const Team& team) = 0;
  virtual void repaint(const Team& team, std::span<const Repaint> by_batch) = 0;
  virtual void sweep(const Team& team, Range steps) = 0;

  /// Makes room for the tallies of this many draws, and zeroes them. For the leader alone.
  virtual void reserve_tallies(i64 draws) = 0;

  /// Counts this part of the lattice, perhaps in the background.
  virtual void count(const Team& team, i64 draw) = 0;

  /// The tallies of counted draws: by draw, batch and chain of the word. For the leader alone.
  virtual std::span<Tally> tallies(Range draws) = 0;

  /// Words of a batch's buffer, from index `first` on.
  virtual void read(i64 batch, i64 first, std::span<u32> words) const = 0;
  virtual void write(i64 batch, i64 first, std::span<const u32> words) = 0;
};

/// For one batch.
std::unique_ptr<Spins> make_cpu_spins(SpinsPlan plan);

}  // namespace ergodic::ising
