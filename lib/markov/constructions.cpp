#include "lib/markov/constructions.h"

#include <algorithm>
#include <cmath>

#include "lib/core/error.h"
#include "lib/markov/structure.h"

namespace ergodic::markov {

Matrix metropolis_hastings(const Matrix& proposal, std::span<const double> law) {
  std::vector<Matrix::Entry> entries;
  for (u32 from = 0; from < proposal.size(); ++from) {
    double stays = 0;
    proposal.for_row(from, [&](u32 to, double offered) {
      if (to == from) return void(stays += offered);
      const double allowed = law[from] > 0 ? law[to] / law[from] * proposal.at(to, from) : offered;
      // A ratio that misses 1 by rounding must not make the chain aperiodic.
      const double taken = allowed > offered * (1 - 1e-15) ? offered : allowed;
      entries.push_back({from, to, taken});
      stays += offered - taken;
    });
    entries.push_back({from, from, stays});
  }
  return Matrix::from_entries(proposal.size(), entries);
}

Matrix square_root_chain(const Chain& graph, std::span<const double> law, double& d) {
  std::vector<Matrix::Entry> steps;
  std::vector<double> sums(graph.size());
  for (u32 from = 0; from < graph.size(); ++from) {
    if (law[from] == 0) refuse("--balance: the state '{}' needs a weight above 0", graph.name(from));
    graph.matrix.for_row(from, [&](u32 to, double weight) {
      if (graph.matrix.at(to, from) != weight) {
        refuse("--balance needs a symmetric graph, but '{}' to '{}' differs from the way back", graph.name(from),
               graph.name(to));
      }
      if (to != from)
        sums[from] +=
            steps.emplace_back(Matrix::Entry{from, to, weight * std::sqrt(law[to]) / std::sqrt(law[from])}).value;
    });
  }
  const auto with_factor = [&](double factor) {
    auto entries = steps;
    for (auto& entry : entries) entry.value *= factor;
    for (u32 state = 0; state < sums.size(); ++state) {
      if (const double rest = 1 - factor * sums[state]; rest > 1e-14) entries.push_back({state, state, rest});
    }
    return Matrix::from_entries(sums.size(), entries);
  };
  d = steps.empty() ? 1 : 1 / std::ranges::max(sums);
  Matrix matrix = with_factor(d);
  const bool is_periodic =
      std::ranges::any_of(Structure(matrix).classes, [](const Class& one) { return one.period > 1; });
  return is_periodic ? with_factor(d *= 0.99) : matrix;
}

}  // namespace ergodic::markov
