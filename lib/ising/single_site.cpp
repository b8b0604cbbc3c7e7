#include "lib/ising/single_site.h"

#include "lib/ising/picture.h"
#include "lib/ising/rule.h"
#include "lib/random/random.h"

namespace ergodic::ising {

SingleSiteChain::SingleSiteChain(const System& system, Measures measures, const Seed& seed, i64 chain)
    : PlainChain(chain, system.lattice.sites()),
      lattice_(system.lattice),
      start_(start_of(system, chain)),
      start_key_(seed.key(chain, Purpose::kStart)),
      step_key_(seed.key(chain, Purpose::kStep)),
      observer_(system, seed, {chain, chain + 1}, measures),
      spins_(lattice_.sites()) {
  for (int sum = -6; sum <= 6; ++sum) {
    const double gain = 2 * system.beta * (sum + system.field);
    acceptance_[0][sum + 6] = metropolis_acceptance(-gain);
    acceptance_[1][sum + 6] = metropolis_acceptance(gain);
  }
}

Division SingleSiteChain::division(const Lattice& lattice) {
  const auto sites = double(lattice.sites());
  return {.state_bytes = lattice.sites(), .memory_bytes = sites + 1000, .step_time = 20 + 8 * sites};
}

void SingleSiteChain::start(const Team& /*team*/) {
  Random random(start_key_, 0);
  for (i64 site = 0; site < i64(spins_.size()); ++site) {
    i64 rest = site;
    i64 colour = 0;
    for (const i64 side : lattice_.sides) {
      colour ^= rest % side & 1;
      rest /= side;
    }
    spins_[site] = (start_.is_random ? random.coin() : start_.is_up[colour]) ? 1 : -1;
  }
}

template <int kDimension>
void SingleSiteChain::sweep(i64 step, Tally& tally) {
  std::array<i64, kDimension> sides{};
  std::copy_n(lattice_.sides.begin(), kDimension, sides.begin());
  const int across_edge = lattice_.periodic ? 1 : 0;
  std::int8_t* spins = spins_.data();
  Random random(step_key_, step);
  Tally change;
  for (i64 left = i64(spins_.size()); left > 0; --left) {
    std::array<i64, kDimension> at{};
    i64 site = 0;
    for (int a = kDimension - 1; a >= 0; --a) {
      at[a] = random.below(u32(sides[a]));
      site = site * sides[a] + at[a];
    }
    int sum = 0;
    i64 stride = 1;
    for (int a = 0; a < kDimension; stride *= sides[a++]) {
      const i64 span = (sides[a] - 1) * stride;
      sum += at[a] > 0 ? spins[site - stride] : across_edge * spins[site + span];
      sum += at[a] + 1 < sides[a] ? spins[site + stride] : across_edge * spins[site - span];
    }
    const i64 flipped = spins[site] * i64(random.chance(acceptance_[(spins[site] + 1) / 2][sum + 6]));
    spins[site] = std::int8_t(spins[site] - 2 * flipped);
    change.unequal_bonds += flipped * sum;
    change.up_spins -= flipped;
  }
  tally.unequal_bonds += change.unequal_bonds;
  tally.up_spins += change.up_spins;
}

Tally SingleSiteChain::count() const {
  const auto sites = i64(spins_.size());
  Tally tally{.up_spins = std::ranges::count(spins_, 1)};
  i64 stride = 1;
  for (const i64 side : lattice_.sides) {
    const i64 span = (side - 1) * stride;
    for (i64 first = 0; first < sites; first += side * stride) {
      for (i64 site = first; site < first + span; ++site)
        tally.unequal_bonds += i64(spins_[site] != spins_[site + stride]);
      for (i64 site = first; site < first + stride && lattice_.periodic; ++site) {
        tally.unequal_bonds += i64(spins_[site] != spins_[site + span]);
      }
    }
    stride *= side;
  }
  return tally;
}

template <class Visit>
void SingleSiteChain::for_each_up_spin(Visit visit) const {
  std::array<i64, 3> at{};
  for (const std::int8_t spin : spins_) {
    if (spin > 0) visit(at);
    for (int a = 0; a < lattice_.dimension() && ++at[a] == lattice_.sides[a]; ++a) at[a] = 0;
  }
}

void SingleSiteChain::sketch(i64 /*rung*/, std::span<i64> canvas) {
  Picture picture(lattice_, canvas);
  for_each_up_spin([&](const std::array<i64, 3>& at) { picture.add_up_spin(at); });
}

void SingleSiteChain::sample(const Stretch& stretch, const Team& /*team*/, const DrawBlock& draws) {
  constexpr std::array kSweeps = {&SingleSiteChain::sweep<1>, &SingleSiteChain::sweep<2>, &SingleSiteChain::sweep<3>};
  Tally tally = count();
  stretch.walk(
      [&](Range steps) {
        for (i64 step = steps.first; step < steps.last; ++step) (this->*kSweeps[lattice_.dimension() - 1])(step, tally);
      },
      [&](i64 draw) {
        if (observer_.wants_layers()) {
          const auto axis = std::ranges::max_element(lattice_.sides) - lattice_.sides.begin();
          std::vector<i64> layers(observer_.layers());
          for_each_up_spin([&](const std::array<i64, 3>& at) { ++layers[at[axis]]; });
          draws.series(0, kStructureFactor)[draw] = observer_.structure_factor(layers);
        }
        if (!observer_.record(0, stretch.step_of(draw), tally, draws, draw) || !observer_.flips_spins()) return;
        for (auto& spin : spins_) spin = std::int8_t(-spin);
        tally.up_spins = i64(spins_.size()) - tally.up_spins;
      });
}

}  // namespace ergodic::ising
