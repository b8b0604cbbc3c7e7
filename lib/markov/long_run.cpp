#include "lib/markov/long_run.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "lib/core/error.h"
#include "lib/markov/elimination.h"
#include "lib/markov/iteration.h"

namespace ergodic::markov {
namespace {

constexpr double kMostProbabilities = 2e7;

/// `goal_of` numbers the goals of the states outside the passage; other numbers are ways out that nobody asks about.
void solve(const Matrix& matrix, std::span<const u32> goal_of, size_t goals, Passage& passage) {
  const size_t size = passage.states.size();
  if (size == 0) return passage.probabilities.resize(goals);
  std::vector<bool> is_inside(matrix.size());
  for (const u32 state : passage.states) is_inside[state] = true;
  std::vector<double> exits(size);
  std::vector<std::vector<double>> into(goals, exits);
  for (size_t place = 0; place < size; ++place) {
    matrix.for_row(passage.states[place], [&](u32 to, double value) {
      if (is_inside[to]) return;
      exits[place] += value;
      if (goal_of[to] < goals) into[goal_of[to]][place] += value;
    });
  }
  const auto elimination = Elimination::of(matrix.part(passage.states), exits);
  if (!elimination)
    refuse("the {} states on the way are too entangled to eliminate within the limits on memory and time", size);
  passage.mean_times = elimination->total(std::vector<double>(size, 1));
  for (const auto& steps : into) {
    auto& probabilities =
        passage.probabilities.emplace_back(steps == exits ? std::vector<double>(size, 1) : elimination->total(steps));
    for (double& probability : probabilities) {
      if (std::isinf(probability)) refuse("some states are left only with probabilities too small to compute with");
      probability = std::min(probability, 1.0);
    }
  }
}

}  // namespace

std::optional<std::vector<Scaled>> balancing_weights(const Matrix& matrix) {
  std::vector<Scaled> weights(matrix.size());
  std::vector<u32> depths(matrix.size());
  std::vector<u32> queue = {0};
  weights[0] = Scaled(1.0);
  for (size_t next = 0; next < queue.size(); ++next) {
    const u32 state = queue[next];
    for (size_t e = matrix.starts[state]; e < matrix.starts[state + 1]; ++e) {
      const u32 to = matrix.targets[e];
      const double back = matrix.at(to, state);
      if (back == 0) return std::nullopt;
      const Scaled balanced = weights[state].times(matrix.values[e], back);
      if (weights[to].fraction == 0) {
        weights[to] = balanced;
        depths[to] = depths[state] + 1;
        queue.push_back(to);
      }
      // Entries may have been rounded to 15 digits, and each step from the first state rounds once more.
      const double tolerance = 1e-13 + 1e-15 * depths[to];
      if (!(std::abs(balanced.over(weights[to].exponent) / weights[to].fraction - 1) <= tolerance)) return std::nullopt;
    }
  }
  return weights;
}

Stationary::Stationary(const Matrix& matrix) {
  if (const auto weights = balancing_weights(matrix)) {
    is_reversible = true;
    law = normalised(*weights);
    return;
  }
  auto ordering = Elimination::plan(matrix, false);
  // An entangled chain usually mixes fast. Where elimination takes seconds, iteration gets a tenth of that time first.
  const double entries_to_visit = !ordering ? 1e10 : ordering->work > 1e10 ? ordering->work / 400 : 0;
  const auto sweeps = i64(entries_to_visit / double(matrix.targets.size()));
  if (auto iterated = sweeps >= 20 ? iterate(matrix, sweeps) : std::nullopt) {
    is_iterated = true;
    law = std::move(*iterated);
  } else if (ordering) {
    law = Elimination(matrix, {}, std::move(*ordering)).stationary_law();
  } else {
    refuse(
        "a class of {} states is too entangled to eliminate within the limits on memory and time, and iteration did "
        "not settle",
        matrix.size());
  }
}

Matrix reversed(const Matrix& matrix, std::span<const double> law) {
  Matrix back = matrix.transposed();
  for (size_t state = 0; state < back.size(); ++state) {
    if (law[state] < 1e-300)
      refuse("the chain cannot be reversed: some stationary probabilities are too small to compute with");
    for (size_t e = back.starts[state]; e < back.starts[state + 1]; ++e)
      back.values[e] *= law[back.targets[e]] / law[state];
  }
  return back;
}

Passage absorption(const Matrix& matrix, const Structure& structure) {
  Passage passage;
  std::vector<u32> goal_of(matrix.size());
  for (u32 state = 0; state < matrix.size(); ++state) {
    if (!structure.classes[structure.class_of[state]].is_closed) passage.states.push_back(state);
    goal_of[state] =
        u32(std::ranges::lower_bound(structure.closed, structure.class_of[state]) - structure.closed.begin());
  }
  const bool are_few = double(passage.states.size()) * double(structure.closed.size()) <= kMostProbabilities;
  solve(matrix, goal_of, are_few ? structure.closed.size() : 0, passage);
  return passage;
}

Passage hitting(const Matrix& matrix, std::span<const u32> targets) {
  const Matrix back = matrix.transposed();
  std::vector<bool> is_target(matrix.size());
  std::vector<u32> goal_of(matrix.size(), 1);
  for (const u32 target : targets) {
    is_target[target] = true;
    goal_of[target] = 0;
  }
  auto can_hit = is_target;
  spread(back, can_hit, is_target);
  auto can_miss = can_hit;
  can_miss.flip();
  spread(back, can_miss, is_target);

  Passage open;
  for (u32 state = 0; state < matrix.size(); ++state) {
    if (can_hit[state] && !is_target[state]) open.states.push_back(state);
  }
  solve(matrix, goal_of, 1, open);
  Passage all{{}, {{}}, {}};
  for (u32 state = 0, place = 0; state < matrix.size(); ++state) {
    if (is_target[state]) continue;
    all.states.push_back(state);
    all.probabilities[0].push_back(!can_miss[state] ? 1 : can_hit[state] ? open.probabilities[0][place] : 0);
    all.mean_times.push_back(can_miss[state] ? HUGE_VAL : open.mean_times[place]);
    place += u32(can_hit[state]);
  }
  return all;
}

}  // namespace ergodic::markov
