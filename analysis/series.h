#pragma once

#include <functional>
#include <span>
#include <vector>

#include "lib/io/run_data.h"

namespace ergodic {

/// Chains of equal length whose values are made when they are needed, so that no transform of the draws takes memory.
struct Series {
  /// Writes some values of a chain, from number `first` on.
  using Fill = std::function<void(i64 chain, i64 first, std::span<double> values)>;

  /// Each chain's halves as two chains. An odd chain loses its middle draw. `transform(index, values)` makes the values
  /// of the draws from that index on.
  template <class Transform>
  static Series halves(i64 chains, i64 length, Transform transform) {
    const auto fill = [=](i64 half, i64 first, std::span<double> values) {
      transform(half / 2 * length + half % 2 * (length - length / 2) + first, values);
    };
    return {2 * chains, length / 2, fill};
  }

  static Series halves(const Draws& draws) {
    return halves(draws.chains, draws.length, [&](i64 index, std::span<double> values) {
      std::copy_n(draws.values.begin() + index, values.size(), values.begin());
    });
  }

  i64 chains = 0;
  i64 length = 0;
  Fill fill;
};

}  // namespace ergodic
