#pragma once

#include <cmath>
#include <random>

#include "lib/io/run_data.h"

namespace ergodic::testing {

/// Stationary AR(1) chains with a standard normal margin.
inline Draws autoregression(i64 chains, i64 length, double correlation, unsigned seed = 1) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> normal;
  Draws draws{chains, length};
  for (i64 chain = 0; chain < chains; ++chain) {
    double x = normal(random);
    for (double& value : draws.chain(chain)) {
      value = x = correlation * x + std::sqrt(1 - correlation * correlation) * normal(random);
    }
  }
  return draws;
}

}  // namespace ergodic::testing
