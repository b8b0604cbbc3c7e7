#pragma once

#include <memory>
#include <vector>

#include "lib/ising/observer.h"
#include "lib/ising/spins.h"
#include "lib/run/model.h"

namespace ergodic::ising {

/// Chains under a checkerboard update, whichever processor holds their spins. A batch's state is the words of
/// one colour, then those of the other, with all but the sites cleared.
class CheckerboardChains final : public Chains {
 public:
  CheckerboardChains(const System& system, Update update, std::shared_ptr<const Geometry> geometry, const Seed& seed,
                     Range chains, Group& sharers, const MakeSpins& make_spins, Measures measures = {});

  static Division division(const Layout& layout);

  void start(const Team& team) override;
  void sample(const Stretch& stretch, const Team& team, const DrawBlock& draws) override;
  std::vector<Range> state() const override;
  void save(i64 offset, std::span<std::byte> bytes) override;
  void load(i64 offset, std::span<const std::byte> bytes) override;
  void sketch(i64 rung, std::span<i64> canvas) override;

 private:
  struct Place {
    i64 batch = 0;  ///< among those held here
    int colour = 0;
    i64 word = 0;
  };

  Place place_of(i64 offset) const;
  /// Turns the tallies of the `taken` draws of some batches into draws, and notes the last draw's flips.
  void record(const Stretch& stretch, Range taken, Range batches, const DrawBlock& draws);

  void record_structure(const DrawBlock& draws, i64 draw) const;

  Lattice lattice_;
  std::shared_ptr<const Geometry> geometry_;
  const Layout& layout_;
  Range batches_;
  i64 colour_words_;
  Group& sharers_;
  Observer observer_;
  std::vector<Repaint> starts_;
  std::vector<Repaint> flips_;
  std::unique_ptr<Spins> spins_;
  std::vector<Tally> tallies_;
};

}  // namespace ergodic::ising
