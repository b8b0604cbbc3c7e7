#pragma once

#include <array>
#include <complex>
#include <vector>

#include "lib/io/run_data.h"
#include "lib/ising/system.h"
#include "lib/random/address.h"

namespace ergodic::ising {

inline constexpr std::array kVariables = {"energy", "magnetization", "abs_magnetization"};

/// The places of those among a run's variables, and of the one that may follow them.
enum Variable { kEnergy, kMagnetization, kAbsMagnetization, kStructureFactor };

/// Turns tallies into draws. Before each draw all spins flip together with the heat-bath probability
/// 1 / (1 + exp(2 beta h M)), which no local update could do in the ordered phase.
class Observer {
 public:
  Observer(const System& system, const Seed& seed, Range chains, Measures measures);

  bool wants_layers() const { return !waves_.empty(); }
  i64 layers() const { return std::ssize(waves_); }

  /// |sum s exp(i k x)|^2 / N for the longest wave, from the up spins in each layer across the longest side.
  double structure_factor(std::span<const i64> layers) const;

  /// Without a field a flip is a symmetry: the draw shows it, and the spins can stay as they are.
  bool flips_spins() const { return beta_ * field_ != 0; }

  /// Records a draw of the `chain`th of these chains, after `step` steps. True if its spins flipped.
  bool record(i64 chain, i64 step, Tally tally, const DrawBlock& draws, i64 draw) const;

 private:
  double beta_;
  double field_;
  i64 sites_;
  i64 bonds_;
  std::vector<Key> keys_;
  std::vector<std::complex<double>> waves_;
};

}  // namespace ergodic::ising
