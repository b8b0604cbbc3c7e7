#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lib/ising/defaults.h"
#include "lib/ising/observer.h"
#include "lib/random/odds.h"
#include "lib/run/model.h"

namespace ergodic::ising {

/// The baseline: Metropolis at random sites of one chain, with a byte per spin.
class SingleSiteChain final : public Chains {
 public:
  SingleSiteChain(const System& system, const Seed& seed, i64 chain);

  static Division division(const Lattice& lattice);

  void start(const Team& team) override;
  void sample(const Stretch& stretch, const Team& team, const DrawBlock& draws) override;
  std::vector<Range> state() const override { return {bytes_}; }
  void save(i64 offset, std::span<std::byte> bytes) const override;
  void load(i64 offset, std::span<const std::byte> bytes) override;

 private:
  template <int kDimension>
  void sweep(i64 step, Tally& tally);
  Tally count() const;

  Lattice lattice_;
  Start start_;
  Key start_key_;
  Key step_key_;
  Observer observer_;
  Range bytes_;
  std::array<std::array<Probability, 13>, 2> acceptance_{};  // by whether the spin is up, and its neighbours' sum + 6
  std::vector<std::int8_t> spins_;
};

}  // namespace ergodic::ising
