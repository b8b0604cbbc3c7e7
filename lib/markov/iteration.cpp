#include "lib/markov/iteration.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ergodic::markov {

std::optional<std::vector<double>> iterate(const Matrix& matrix, i64 most_sweeps) {
  const Matrix back = matrix.transposed();
  const size_t size = matrix.size();
  std::vector<double> leaving(size);
  std::vector<std::array<double, 2>> laws(size);
  for (size_t state = 0; state < size; ++state) {
    matrix.for_row(state, [&](u32 to, double value) { leaving[state] += to != state ? value : 0; });
    laws[state] = {1, 0.01 + double(state * 2654435761U % 1024) * double(state + 1) / double(size)};
  }
  const auto sweep = [&] {
    std::array<long double, 2> sums{};
    for (size_t state = 0; state < size; ++state) {
      std::array<double, 2> inflow{};
      back.for_row(state, [&](u32 from, double value) {
        for (size_t i = 0; i < 2 && from != state; ++i) inflow[i] += laws[from][i] * value;
      });
      for (size_t i = 0; i < 2; ++i)
        sums[i] += laws[state][i] = 0.1 * laws[state][i] + 0.9 * inflow[i] / leaving[state];
    }
    for (auto& pair : laws) pair = {pair[0] / double(sums[0]), pair[1] / double(sums[1])};
  };
  const auto agree = [](const std::array<double, 2>& pair) { return std::abs(pair[0] - pair[1]) <= 1e-12 * pair[0]; };

  i64 sweeps = 0;
  do {
    if (++sweeps > most_sweeps) return std::nullopt;
    sweep();
  } while (!std::ranges::all_of(laws, agree));
  // The starts may share much of their error, so four more digits are taken off it.
  for (i64 more = 0; more <= sweeps / 3; ++more) sweep();
  std::vector<double> law(size);
  std::ranges::transform(laws, law.begin(), [](const auto& pair) { return pair[0]; });
  return law;
}

}  // namespace ergodic::markov
