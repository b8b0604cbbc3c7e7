#include "lib/markov/ordering.h"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>
#include <algorithm>
#include <numeric>
#include <utility>

// Minimum degree (Amestoy, Davis and Duff 1996), and the elimination tree (Liu 1990), of the pattern made symmetric.
namespace ergodic::markov {
namespace {

constexpr u32 kNone = ~0U;

using Pattern = Eigen::SparseMatrix<float, Eigen::ColMajor, int>;

/// With the diagonal, which Eigen's ordering needs.
Pattern symmetric_pattern(const Matrix& matrix) {
  const Matrix back = matrix.transposed();
  const auto size = int(matrix.size());
  Pattern pattern(size, size);
  pattern.reserve(i64(matrix.targets.size()) + size);
  std::vector<u32> both;
  for (int state = 0; state < size; ++state) {
    both.clear();
    std::ranges::set_union(matrix.targets_of(state), back.targets_of(state), std::back_inserter(both));
    if (!std::ranges::binary_search(both, state)) both.insert(std::ranges::lower_bound(both, state), state);
    pattern.startVec(state);
    for (const u32 other : both) pattern.insertBack(int(other), state) = 1;
  }
  pattern.finalize();
  return pattern;
}

std::vector<u32> inverse_of(const std::vector<u32>& permutation) {
  std::vector<u32> inverse(permutation.size());
  for (u32 i = 0; i < permutation.size(); ++i) inverse[permutation[i]] = i;
  return inverse;
}

/// For each place, the earlier places that it is joined to.
Graph earlier_neighbours(const Pattern& pattern, const std::vector<u32>& states) {
  const auto places = inverse_of(states);
  Graph graph;
  for (u32 place = 0; place < states.size(); ++place, graph.end_vertex()) {
    for (Pattern::InnerIterator other(pattern, states[place]); other; ++other) {
      if (places[other.index()] < place) graph.targets.push_back(places[other.index()]);
    }
  }
  return graph;
}

std::vector<u32> tree_of(const Graph& earlier) {
  std::vector<u32> parents(earlier.vertices(), kNone);
  std::vector<u32> ancestors = parents;
  for (u32 place = 0; place < parents.size(); ++place) {
    for (u32 node : earlier.targets_of(place)) {
      while (node < place && ancestors[node] != kNone) node = std::exchange(ancestors[node], place);
      if (node < place) parents[node] = ancestors[node] = place;
    }
  }
  return parents;
}

/// New places in which each subtree is consecutive and ends with its root.
std::vector<u32> postorder(const std::vector<u32>& parents) {
  std::vector<u32> sizes(parents.size(), 1);
  for (size_t node = 0; node < parents.size(); ++node) {
    if (parents[node] != kNone) sizes[parents[node]] += sizes[node];
  }
  std::vector<u32> places(parents.size());
  std::vector<u32> room(parents.size());  // the end of what is left for a node's children
  auto room_for_roots = u32(parents.size());
  for (size_t node = parents.size(); node-- > 0;) {
    u32& end = parents[node] == kNone ? room_for_roots : room[parents[node]];
    room[node] = places[node] = end - 1;
    end -= sizes[node];
  }
  return places;
}

/// How many later places each one is joined to when it is eliminated. Empty as soon as they pass the limits.
std::vector<u32> count_fill(const Graph& earlier, const std::vector<u32>& parents, double most_entries,
                            double most_work) {
  std::vector<u32> counts(parents.size());
  std::vector<u32> last_row(parents.size());
  u64 entries = 0;
  u64 half_work = 0;
  for (u32 place = 0; place < parents.size(); ++place) {
    last_row[place] = place;
    for (u32 node : earlier.targets_of(place)) {
      for (; std::exchange(last_row[node], place) != place; node = parents[node], ++entries)
        half_work += ++counts[node];
    }
    if (double(entries) > most_entries || 2 * double(half_work) > most_work) return {};
  }
  return counts;
}

/// A state joins the front of its last child if that adds few zeros.
void form_fronts(const std::vector<u32>& parents, const std::vector<u32>& counts, Ordering& ordering) {
  std::vector<u32> children(parents.size());
  double nonzeros = 0;
  for (u32 place = 0; place < parents.size(); ++place) {
    const double pivots = place > 0 ? ordering.fronts.back().pivots + 1 : 0;
    const double stored = pivots * (counts[place] + (pivots - 1) / 2);
    if (place == 0 || parents[place - 1] != place || stored > 1.1 * (nonzeros + counts[place]) + 16) {
      ordering.fronts.push_back({place});
      nonzeros = 0;
    } else {
      --ordering.fronts.back().children;
    }
    nonzeros += counts[place];
    ++ordering.fronts.back().pivots;
    ordering.fronts.back().children += children[place];
    if (parents[place] != kNone) ++children[parents[place]];
  }
  for (const auto& front : ordering.fronts)
    ordering.entries += size_t{front.pivots} * (front.pivots + counts[front.first + front.pivots - 1]);
}

}  // namespace

std::optional<Ordering> Ordering::find(const Matrix& matrix, double most_entries, double most_work) {
  const auto size = u32(matrix.size());
  const double square = double(size) * size;
  Ordering ordering;
  ordering.states.resize(size);
  if (size <= 32 || double(matrix.targets.size()) > square / 20) {
    if (square > most_entries || square * size / 3 > most_work) return std::nullopt;
    std::iota(ordering.states.begin(), ordering.states.end(), 0);
    return Ordering{ordering.states, ordering.states, {{0, size}}, size_t(square), square * size / 3};
  }
  if (matrix.targets.size() > 500'000'000) return std::nullopt;  // Eigen counts in int
  const Pattern pattern = symmetric_pattern(matrix);
  Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int> permutation;
  Eigen::AMDOrdering<int>()(pattern.selfadjointView<Eigen::Lower>(), permutation);
  const std::vector<u32> by_degree(permutation.indices().begin(), permutation.indices().end());
  const auto moves = postorder(tree_of(earlier_neighbours(pattern, by_degree)));
  for (u32 place = 0; place < size; ++place) ordering.states[moves[place]] = by_degree[place];
  ordering.places = inverse_of(ordering.states);

  const Graph earlier = earlier_neighbours(pattern, ordering.states);
  const auto parents = tree_of(earlier);
  const auto counts = count_fill(earlier, parents, most_entries, most_work);
  if (counts.empty()) return std::nullopt;
  form_fronts(parents, counts, ordering);
  for (const double count : counts) ordering.work += count * count;
  return ordering;
}

}  // namespace ergodic::markov
