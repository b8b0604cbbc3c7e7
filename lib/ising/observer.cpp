#include "lib/ising/observer.h"

#include <cstdlib>

#include "lib/random/random.h"

namespace ergodic::ising {

Observer::Observer(const System& system, const Seed& seed, Range chains, Measures measures)
    : beta_(system.beta), field_(system.field), sites_(system.lattice.sites()), bonds_(system.lattice.bonds()) {
  for (i64 chain = chains.first; chain < chains.last; ++chain) keys_.push_back(seed.key(chain, Purpose::kDraw));
  const i64 side = measures.structure_factor ? system.lattice.longest_side() : 0;
  for (i64 layer = 0; layer < side; ++layer)
    waves_.push_back(reproducible::half_turns(2 * double(layer) / double(side)));
}

double Observer::structure_factor(std::span<const i64> layers) const {
  const i64 area = sites_ / std::ssize(layers);
  std::complex<double> sum;
  for (size_t layer = 0; layer < layers.size(); ++layer) sum += double(2 * layers[layer] - area) * waves_[layer];
  return (sum.real() * sum.real() + sum.imag() * sum.imag()) / double(sites_);
}

bool Observer::record(i64 chain, i64 step, Tally tally, const DrawBlock& draws, i64 draw) const {
  const i64 before = 2 * tally.up_spins - sites_;
  Random random(keys_[chain], step);
  const bool flips = flips_spins() ? random.chance(logistic(-2 * beta_ * field_ * double(before))) : random.coin();
  const auto total = double(before - 2 * before * i64(flips));
  const auto sites = double(sites_);
  draws.series(chain, kEnergy)[draw] = (double(2 * tally.unequal_bonds - bonds_) - field_ * total) / sites;
  draws.series(chain, kMagnetization)[draw] = total / sites;
  draws.series(chain, kAbsMagnetization)[draw] = std::abs(total) / sites;
  return flips;
}

}  // namespace ergodic::ising
