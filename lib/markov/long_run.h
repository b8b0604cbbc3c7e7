#pragma once

#include <optional>
#include <vector>

#include "lib/markov/scaled.h"
#include "lib/markov/structure.h"

namespace ergodic::markov {

/// For an irreducible matrix, the weights that are in detailed balance with it, if any are (Kolmogorov's criterion).
std::optional<std::vector<Scaled>> balancing_weights(const Matrix& matrix);

struct Stationary {
  /// For an irreducible chain.
  explicit Stationary(const Matrix& matrix);

  std::vector<double> law;
  bool is_reversible = false;
  bool is_iterated = false;  ///< since elimination would have cost far more
};

/// The chain of an irreducible one's steps, seen backwards.
Matrix reversed(const Matrix& matrix, std::span<const double> law);

/// How a chain leaves some of its states.
struct Passage {
  std::vector<u32> states;
  std::vector<std::vector<double>> probabilities;  ///< by goal, then by place among the states
  std::vector<double> mean_times;                  ///< infinite where it may never come
};

/// From the transient states into each closed class. The probabilities are left out if they would be too many.
Passage absorption(const Matrix& matrix, const Structure& structure);

/// From all other states to the first visit of any target.
Passage hitting(const Matrix& matrix, std::span<const u32> targets);

}  // namespace ergodic::markov
