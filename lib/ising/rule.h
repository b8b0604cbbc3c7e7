#pragma once

#include <array>

#include "lib/ising/system.h"
#include "lib/random/odds.h"

namespace ergodic::ising {

/// The probability that Metropolis flips a spin when that lowers the weight by the factor exp(-cost). It is 7/8
/// of the textbook's: flips that are certain leave the chain reducible.
Probability metropolis_acceptance(double cost);

/// A checkerboard update, as `new_spins` (kernel-inl.h) applies it to whole words.
struct Rule {
  enum Kind { kHeatBath, kHeatBathInField, kMetropolis, kMetropolisInField };

  Rule(const System& system, Update update);

  Kind kind;
  int dimension;
  u32 satisfying;               ///< spin xor neighbour on a bond of the greater weight, in every bit
  std::array<Odds, 14> odds{};  ///< one for each mask that `new_spins` hands to `bernoulli`
  Odds leaf;                    ///< that a leaf differs from its spin; see borders.h
};

/// Calls `call.template operator()<dimension, kind>()`.
template <class Call>
void with_constants(const Rule& rule, Call call) {
  const auto with_dimension = [&]<int kDimension>() {
    switch (rule.kind) {
      case Rule::kHeatBath:
        return call.template operator()<kDimension, Rule::kHeatBath>();
      case Rule::kHeatBathInField:
        return call.template operator()<kDimension, Rule::kHeatBathInField>();
      case Rule::kMetropolis:
        return call.template operator()<kDimension, Rule::kMetropolis>();
      case Rule::kMetropolisInField:
        return call.template operator()<kDimension, Rule::kMetropolisInField>();
    }
  };
  if (rule.dimension == 1) with_dimension.template operator()<1>();
  if (rule.dimension == 2) with_dimension.template operator()<2>();
  if (rule.dimension == 3) with_dimension.template operator()<3>();
}

}  // namespace ergodic::ising
