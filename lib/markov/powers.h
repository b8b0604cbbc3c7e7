#pragma once

#include <optional>
#include <vector>

#include "lib/markov/dense.h"

namespace ergodic::markov {

/// The most states for what needs the whole matrix in dense form.
inline constexpr size_t kMostDenseStates = 3000;

Dense power(const Matrix& matrix, u64 steps);

/// Takes the steps one by one, or squares the matrix, whichever is less work.
std::vector<double> law_after(const Matrix& matrix, std::vector<double> law, u64 steps);

/// How fast a chain with one closed, aperiodic class forgets its start.
struct Mixing {
  /// The distances are from `start`, or without one from the worst state.
  Mixing(const Matrix& matrix, const std::vector<double>& limit, const std::optional<std::vector<double>>& start,
         double epsilon);

  /// Doeblin's bound on the distance from any start.
  double bound(u64 steps) const;

  std::vector<std::pair<u64, double>> distances;  ///< in total variation, by step
  std::optional<u64> time;                        ///< at which the worst distance is at most epsilon
  std::optional<u64> doeblin_steps;
  double doeblin_constant = 0;
};

}  // namespace ergodic::markov
