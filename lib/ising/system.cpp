#include "lib/ising/system.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic::ising {

Lattice Lattice::parse(std::string_view size, bool periodic) {
  constexpr i64 kLongestSide = 2'000'000'000;
  constexpr double kMostSites = 1e14;
  Lattice lattice{{}, periodic};
  const std::string text = lower_case(size);
  double sites = 1;
  for (const auto side : split(text, 'x')) {
    try {
      lattice.sides.push_back(parse_count(side, 2, kLongestSide));
    } catch (const UsageError& error) {
      refuse("in '{}', the side {}", size, error.what());
    }
    sites *= double(lattice.sides.back());
  }
  if (lattice.dimension() > 3) refuse("'{}' has {} sides; a lattice has 1 to 3", size, lattice.dimension());
  if (sites > kMostSites) refuse("'{}' has {:g} sites, beyond any memory; the limit is {:g}", size, sites, kMostSites);
  return lattice;
}

i64 Lattice::sites() const { return std::reduce(sides.begin(), sides.end(), i64{1}, std::multiplies()); }
i64 Lattice::longest_side() const { return std::ranges::max(sides); }
std::string Lattice::name() const { return fmt::format("{}", fmt::join(sides, "x")); }

i64 Lattice::bonds() const {
  i64 bonds = 0;
  for (const i64 side : sides) bonds += periodic ? sites() : sites() / side * (side - 1);
  return bonds;
}

}  // namespace ergodic::ising
