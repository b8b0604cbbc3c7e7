#include "lib/ising/rule.h"

#include <algorithm>
#include <cmath>

#include "lib/core/math.h"

namespace ergodic::ising {
namespace {

Rule::Kind kind_of(const System& system, Update update) {
  if (update == Update::kHeatBath) return system.field == 0 ? Rule::kHeatBath : Rule::kHeatBathInField;
  return system.field == 0 ? Rule::kMetropolis : Rule::kMetropolisInField;
}

}  // namespace

Probability metropolis_acceptance(double cost) {
  return to_probability(0.875 * reproducible::exp(-std::max(cost, 0.0)));
}

Rule::Rule(const System& system, Update update)
    : kind(kind_of(system, update)),
      dimension(system.lattice.dimension()),
      satisfying(system.beta < 0 ? ~0U : 0),
      leaf(logistic(-2 * system.beta)) {
  // Each mask lies within the one before, so it carries the xor of their probabilities.
  auto* next = odds.begin();
  const auto add_nested = [&](int masks, const auto& probability) {
    for (int m = 0; m < masks; ++m) *next++ = Odds(probability(m) ^ (m > 0 ? probability(m - 1) : 0));
  };
  // The log of the weight of an up spin over that of a down spin.
  const auto gain = [&](int up_neighbours) {
    return 2 * system.beta * (2 * (up_neighbours - dimension) + system.field);
  };
  const int counts = 2 * dimension + 1;
  switch (kind) {
    case kHeatBath:
      add_nested(dimension, [&](int m) { return logistic(-gain(dimension + 1 + m)); });
      break;
    case kHeatBathInField:
      add_nested(counts, [&](int up) { return logistic(gain(up)); });
      break;
    case kMetropolis:
      add_nested(dimension + 1, [&](int m) { return metropolis_acceptance(std::abs(gain(dimension + m))); });
      break;
    case kMetropolisInField:
      add_nested(counts, [&](int up) { return metropolis_acceptance(gain(up)); });
      add_nested(counts, [&](int up) { return metropolis_acceptance(-gain(up)); });
      break;
  }
}

}  // namespace ergodic::ising
