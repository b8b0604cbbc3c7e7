#include "lib/markov/structure.h"

#include <cstdlib>
#include <numeric>

namespace ergodic::markov {
namespace {

constexpr i64 kUnseen = -1;

/// The period divides the amount by which any edge departs from the levels of a search.
void examine(const Matrix& matrix, const std::vector<u32>& class_of, Class& found, std::vector<i64>& levels) {
  std::vector<u32> queue = {found.states.front()};
  levels[queue[0]] = 0;
  for (size_t next = 0; next < queue.size(); ++next) {
    const u32 state = queue[next];
    matrix.for_row(state, [&](u32 to, double /*value*/) {
      if (class_of[to] != class_of[state]) {
        found.is_closed = false;
      } else if (levels[to] == kUnseen) {
        levels[to] = levels[state] + 1;
        queue.push_back(to);
      } else if (found.period != 1) {
        found.period = std::gcd(found.period, u32(levels[state] + 1 - levels[to]));
      }
    });
  }
}

}  // namespace

Structure::Structure(const Matrix& matrix) : places(matrix.size()) {
  const bool is_full = matrix.targets.size() == matrix.size() * matrix.size();
  class_of = is_full ? std::vector<u32>(matrix.size()) : strong_components(matrix);
  for (u32 state = 0; state < matrix.size(); ++state) {
    if (class_of[state] == classes.size()) classes.emplace_back();
    places[state] = u32(classes[class_of[state]].states.size());
    classes[class_of[state]].states.push_back(state);
  }
  std::vector<i64> levels(matrix.size(), kUnseen);
  for (u32 index = 0; index < classes.size(); ++index) {
    if (is_full) {
      classes[index].period = 1;
    } else {
      examine(matrix, class_of, classes[index], levels);
    }
    if (classes[index].is_closed) closed.push_back(index);
  }
}

void spread(const Graph& graph, std::vector<bool>& marks, const std::vector<bool>& blocked) {
  std::vector<u32> queue;
  for (u32 state = 0; state < marks.size(); ++state) {
    if (marks[state]) queue.push_back(state);
  }
  for (size_t next = 0; next < queue.size(); ++next) {
    for (const u32 to : graph.targets_of(queue[next])) {
      if (marks[to] || blocked[to]) continue;
      marks[to] = true;
      queue.push_back(to);
    }
  }
}

}  // namespace ergodic::markov
