#pragma once

#include <array>
#include <functional>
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

/// A change to every word of a batch.
struct Repaint {
  u32 keep = ~0U;
  std::array<u32, 2> flip{};  ///< by colour

  ERGODIC_INLINE void apply(int colour, u32& word) const { word = (word & keep) ^ flip[colour]; }
};

/// What it takes to make Spins.
struct SpinsPlan {
  std::shared_ptr<const Geometry> geometry;
  Rule rule;
  std::vector<BatchKeys> keys;  ///< one per batch
  Group* sharers = nullptr;     ///< the ranks that hold the geometry's parts

  bool is_split() const { return sharers->size() > 1; }

  /// Calls `update(strips)` for all strips: first, inside `exchange(meanwhile)`, for those that need no halo.
  template <class UpdateStrips, class Exchange>
  void update_around_halos(const UpdateStrips& update, const Exchange& exchange) const {
    const Range all = geometry->storage.strips;
    if (!is_split()) return update(all);
    const Range inner = geometry->borders.inner_strips;
    exchange([&] { update(inner); });
    update(Range{all.first, inner.first});
    update(Range{inner.last, all.last});
  }
};

/// The packed spins of some batches, in the memory of the processor that updates them. Every thread of the team
/// calls the functions that take one.
class Spins {
 public:
  static constexpr i64 kTallySlots = 16;

  virtual ~Spins() = default;

  virtual void randomise(const Team& team) = 0;
  virtual void repaint(const Team& team, std::span<const Repaint> by_batch) = 0;
  virtual void sweep(const Team& team, Range steps) = 0;

  /// Counts this part of the lattice into a slot, perhaps in the background.
  virtual void count(const Team& team, i64 slot) = 0;

  /// Empties the first slots into `tallies`: by slot, batch and chain of the word. For the leader alone.
  virtual void take_tallies(i64 slots, std::vector<Tally>& tallies) = 0;

  /// Waits for all work in the background. For the leader alone.
  virtual void finish() {}

  /// Words of a batch's buffer, from index `first` on.
  virtual void read(i64 batch, i64 first, std::span<u32> words) const = 0;
  virtual void write(i64 batch, i64 first, std::span<const u32> words) = 0;
};

using MakeSpins = std::function<std::unique_ptr<Spins>(SpinsPlan)>;

/// For one batch.
std::unique_ptr<Spins> make_cpu_spins(SpinsPlan plan);

}  // namespace ergodic::ising
