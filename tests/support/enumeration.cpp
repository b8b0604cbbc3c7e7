#include "tests/support/enumeration.h"

#include <algorithm>
#include <cmath>

namespace ergodic::testing {

i64 neighbour(const ising::Lattice& lattice, i64 site, int axis, int direction) {
  i64 stride = 1;
  for (int a = 0; a < axis; ++a) stride *= lattice.sides[a];
  const i64 side = lattice.sides[axis];
  const i64 from = site / stride % side;
  const i64 to = (from + direction + side) % side;
  return lattice.periodic || to == from + direction ? site + (to - from) * stride : -1;
}

ising::Tally tally_of(const ising::Lattice& lattice, const std::vector<bool>& is_up) {
  ising::Tally tally{.up_spins = std::ranges::count(is_up, true)};
  for (i64 site = 0; site < i64(is_up.size()); ++site) {
    for (int axis = 0; axis < lattice.dimension(); ++axis) {
      const i64 next = neighbour(lattice, site, axis, 1);
      if (next >= 0 && is_up[next] != is_up[site]) ++tally.unequal_bonds;
    }
  }
  return tally;
}

std::map<std::string, double> enumerate(const ising::System& system) {
  const i64 sites = system.lattice.sites();
  std::map<std::pair<i64, i64>, double> states;
  std::vector<bool> is_up(sites);
  for (i64 state = 0; state < i64{1} << sites; ++state) {
    for (i64 site = 0; site < sites; ++site) is_up[site] = (state >> site & 1) != 0;
    const auto tally = tally_of(system.lattice, is_up);
    ++states[{tally.unequal_bonds, tally.up_spins}];
  }
  const auto n = double(sites);
  const auto weighted_sum = [&](const auto& function) {
    double sum = 0;
    for (const auto& [tally, count] : states) {
      const double m = (2 * double(tally.second) - n) / n;
      const double e = double(2 * tally.first - system.lattice.bonds()) / n - system.field * m;
      sum += count * std::exp(-system.beta * n * e) * function(e, m);
    }
    return sum;
  };
  const auto mean = [&](int e_power, int m_power, int abs_power) {
    return weighted_sum([&](double e, double m) {
             return std::pow(e, e_power) * std::pow(m, m_power) * std::pow(std::abs(m), abs_power);
           }) /
           weighted_sum([](double /*e*/, double /*m*/) { return 1; });
  };
  return {{"energy", mean(1, 0, 0)},
          {"magnetization", mean(0, 1, 0)},
          {"abs_magnetization", mean(0, 0, 1)},
          {"specific_heat", system.beta * system.beta * n * (mean(2, 0, 0) - std::pow(mean(1, 0, 0), 2))},
          {"susceptibility", system.beta * n * (mean(0, 2, 0) - std::pow(mean(0, 0, 1), 2))},
          {"binder", 1 - mean(0, 4, 0) / (3 * std::pow(mean(0, 2, 0), 2))}};
}

}  // namespace ergodic::testing
