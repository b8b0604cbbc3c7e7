#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "lib/run/assignment.h"
#include "lib/run/model.h"
#include "lib/run/state_transfer.h"

namespace ergodic {

/// All chains of a run, spread over the ranks. Its functions are collective.
class Ensemble {
 public:
  using Keep = std::function<void(size_t point, const DrawBlock&)>;

  /// Refuses if the chains, and `reserved_bytes` more on rank 0, do not fit in memory.
  Ensemble(World& world, const std::vector<std::unique_ptr<Point>>& points, const RunInfo& run, int threads,
           double reserved_bytes);

  i64 state_bytes() const { return state_offsets_.back(); }

  void start();

  /// Advances each point by its stretch. Rank 0 gets the draws.
  void sample(const std::vector<Stretch>& stretches, const Keep& keep);

  void save(const WriteState& write) const { save_states(world_, held_states(), write); }
  void load(const ReadState& read) { load_states(world_, held_states(), read); }

  std::vector<i64> sketch(size_t point, size_t size) const;

  /// Hands out those of all points and chains, which rank 0 has.
  void load_tallies(std::span<const double> all);

 private:
  struct Unit {
    size_t point = 0;
    Range chains;
    Job job;
    std::unique_ptr<Chains> state;
  };

  bool holds(const Share& share) const { return share.ranks.contains(world_.rank()); }
  Range chains_of(size_t point, Range batches) const;
  void gather(const Share& share, const DrawBlock& part) const;
  DrawBlock part_of(const DrawBlock& held, size_t point, Range chains) const;
  void check_memory(double reserved_bytes) const;
  void run(const std::function<void(Unit&, const Team&)>& work);
  std::vector<HeldState> held_states() const;

  World& world_;
  i64 chains_;
  i64 variables_;
  i64 tallies_per_chain_;
  int threads_;
  std::vector<Division> divisions_;
  std::vector<i64> state_offsets_{0};  // by point, and the end
  std::vector<Share> shares_;
  std::vector<Unit> units_;
  std::vector<Range> held_;  // by point, the chains whose draws pass here; on rank 0, all
  std::vector<i64> tally_offsets_{0};
  std::vector<double> tallies_;  // of those
  std::vector<double> buffer_;
};

}  // namespace ergodic
