#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lib/ising/defaults.h"
#include "lib/ising/observer.h"
#include "lib/random/odds.h"
#include "lib/run/plain_chain.h"

namespace ergodic::ising {

/// The baseline: Metropolis at random sites of one chain, with a byte per spin.
class SingleSiteChain final : public PlainChain {
 public:
  SingleSiteChain(const System& system, Measures measures, const Seed& seed, i64 chain);

  static Division division(const Lattice& lattice);

  void start(const Team& team) override;
  void sample(const Stretch& stretch, const Team& team, const DrawBlock& draws) override;
  void sketch(i64 rung, std::span<i64> canvas) override;

 private:
  std::vector<std::span<std::byte>> parts() override { return {std::as_writable_bytes(std::span(spins_))}; }
  template <int kDimension>
  void sweep(i64 step, Tally& tally);
  Tally count() const;

  template <class Visit>
  void for_each_up_spin(Visit visit) const;

  Lattice lattice_;
  Start start_;
  Key start_key_;
  Key step_key_;
  Observer observer_;
  std::array<std::array<Probability, 13>, 2> acceptance_{};  // by whether the spin is up, and its neighbours' sum + 6
  std::vector<std::int8_t> spins_;
};

}  // namespace ergodic::ising
