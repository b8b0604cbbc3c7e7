#include "lib/markov/powers.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "lib/core/error.h"
#include "lib/core/math.h"

namespace ergodic::markov {
namespace {

Dense identity(size_t size) {
  Dense matrix(size);
  for (size_t i = 0; i < size; ++i) matrix.row(i)[i] = 1;
  return matrix;
}

void normalise(std::vector<double>& law) {
  const auto sum = double(std::accumulate(law.begin(), law.end(), 0.0L));
  for (double& value : law) value /= sum;
}

std::vector<double> after(const Dense& matrix, std::span<const double> law) {
  std::vector<double> next(law.size());
  for (size_t i = 0; i < law.size(); ++i) {
    for (size_t j = 0; j < law.size(); ++j) next[j] += law[i] * matrix.row(i)[j];
  }
  normalise(next);
  return next;
}

double distance(std::span<const double> law, std::span<const double> limit) {
  double sum = 0;
  for (size_t i = 0; i < law.size(); ++i) sum += std::abs(law[i] - limit[i]);
  return sum / 2;
}

double worst_distance(const Dense& matrix, std::span<const double> limit) {
  double worst = 0;
  for (size_t i = 0; i < matrix.size; ++i) worst = std::max(worst, distance(matrix.row(i), limit));
  return worst;
}

/// The weight that all rows have in common.
double overlap(const Dense& matrix) {
  std::vector least(matrix.row(0).begin(), matrix.row(0).end());
  for (size_t i = 1; i < matrix.size; ++i)
    std::ranges::transform(least, matrix.row(i), least.begin(), std::ranges::min);
  return std::min(1.0, std::accumulate(least.begin(), least.end(), 0.0));
}

/// The first power that has a property which later ones keep, by bisection. The last of the `squares` must have it.
template <class Holds>
std::pair<u64, Dense> first_power(const std::vector<Dense>& squares, const Holds& holds) {
  Dense lacking = identity(squares[0].size);
  if (holds(lacking)) return {0, lacking};
  u64 steps = 0;
  for (size_t bit = std::ranges::find_if(squares, holds) - squares.begin(); bit-- > 0;) {
    Dense further = steps == 0 ? squares[bit] : lacking * squares[bit];
    if (holds(further)) continue;
    lacking = std::move(further);
    steps += u64{1} << bit;
  }
  return {steps + 1, lacking * squares[0]};
}

}  // namespace

Dense power(const Matrix& matrix, u64 steps) {
  if (matrix.size() > kMostDenseStates)
    refuse("the whole of P^n is computed for at most {} states; give --start", kMostDenseStates);
  if (steps == 0) return identity(matrix.size());
  const Dense once(matrix);
  Dense result = once;
  for (int bit = int(std::bit_width(steps)) - 2; bit >= 0; --bit) {
    result = result * result;
    if ((steps >> bit & 1) != 0) result = result * once;
  }
  return result;
}

std::vector<double> law_after(const Matrix& matrix, std::vector<double> law, u64 steps) {
  const auto size = double(matrix.size());
  const double one_by_one = double(steps) * (double(matrix.targets.size()) + 3 * size);
  if (matrix.size() <= kMostDenseStates &&
      (steps > 10'000 || size * size * size * std::bit_width(steps) / 10 < one_by_one)) {
    for (Dense square(matrix);; square = square * square) {
      if (steps % 2 == 1) law = after(square, law);
      if ((steps /= 2) == 0) return law;
    }
  }
  if (one_by_one > 2e11)
    refuse("--steps: for a chain of this size the limit is {:.0f}", 2e11 / one_by_one * double(steps));
  for (std::vector<double> next(law.size()); steps-- > 0; std::swap(law, next)) {
    std::ranges::fill(next, 0);
    for (size_t state = 0; state < law.size(); ++state) {
      if (law[state] > 0) matrix.for_row(state, [&](u32 to, double value) { next[to] += law[state] * value; });
    }
    normalise(next);
  }
  return law;
}

Mixing::Mixing(const Matrix& matrix, const std::vector<double>& limit, const std::optional<std::vector<double>>& start,
               double epsilon) {
  constexpr u64 kSingleSteps = 16;
  const auto has_mixed = [&](const Dense& power) { return worst_distance(power, limit) <= epsilon; };
  const auto overlaps = [](const Dense& power) { return overlap(power) > 0; };
  const auto note = [&](u64 steps, const Dense& power) {
    distances.emplace_back(steps, start ? distance(after(power, *start), limit) : worst_distance(power, limit));
  };
  std::vector<Dense> squares = {Dense(matrix)};
  while (squares.size() < 61 && worst_distance(squares.back(), limit) > std::min(epsilon, 1e-6))
    squares.push_back(squares.back() * squares.back());

  Dense power = squares[0];
  for (u64 steps = 1; steps <= kSingleSteps; ++steps, power = power * squares[0]) note(steps, power);
  for (size_t bit = std::bit_width(kSingleSteps); bit < squares.size(); ++bit) note(u64{1} << bit, squares[bit]);
  if (has_mixed(squares.back())) time = first_power(squares, has_mixed).first;
  if (!overlaps(squares.back())) return;
  const auto [steps, first] = first_power(squares, overlaps);
  doeblin_steps = std::max<u64>(steps, 1);
  doeblin_constant = overlap(first);
}

double Mixing::bound(u64 steps) const {
  const u64 rounds = doeblin_steps ? steps / *doeblin_steps : 0;
  return rounds == 0 ? 1 : reproducible::exp(double(rounds) * reproducible::log1p(-doeblin_constant));
}

}  // namespace ergodic::markov
