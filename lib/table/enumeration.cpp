#include "lib/table/enumeration.h"

#include <algorithm>
#include <boost/range/irange.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "lib/core/math.h"
#include "lib/table/hypergeometric.h"
#include "lib/table/network.h"

namespace ergodic::table {
namespace {

/// Sums the two tails outwards from where they begin, which bisection finds since every statistic is convex.
double two_by_two(const Fiber& fiber, const Statistic& statistic) {
  const Block& block = fiber.blocks.front();
  const i64 row = block.row_sums[0];
  const i64 column = block.column_sums[0];
  const i64 rest = block.total - row - column;
  const auto sum_at = [&](const Statistic& of, i64 k) {
    return of.term(0, k) + of.term(1, row - k) + of.term(2, column - k) + of.term(3, rest + k);
  };
  const Statistic fisher(fiber, Statistic::kFisher);
  const auto probability = [&](i64 k) { return reproducible::exp(-fisher.value_of(sum_at(fisher, k))); };
  const auto is_extreme = [&](i64 k) { return sum_at(statistic, k) >= statistic.threshold(); };
  const auto first_where_not = [](Range range, const auto& holds) {
    const auto counts = boost::irange(range.first, range.last);
    return range.first + i64(std::partition_point(counts.begin(), counts.end(), holds) - counts.begin());
  };

  const Range all{std::max<i64>(0, -rest), std::min(row, column) + 1};
  const i64 nearest = fiber.cells[0].nearest;
  const Range centre = all.within({nearest - 2, nearest + 3});
  i64 least = centre.first;
  for (i64 k = least + 1; k < centre.last; ++k) {
    if (sum_at(statistic, k) < sum_at(statistic, least)) least = k;
  }
  if (is_extreme(least)) return 1;

  const Hypergeometric law{double(block.total), double(column), double(row)};
  const auto tail = [&](i64 k, i64 direction) {
    double sum = 0;
    double weight = 1;
    for (i64 steps = 0; all.contains(k) && weight > 1e-24 * sum; k += direction, ++steps) {
      if (steps % 1024 == 0) weight = probability(k);  // so that rounding does not pile up
      sum += weight;
      weight *= direction > 0 ? law.ratio_up(double(k)) : law.ratio_down(double(k));
    }
    return sum;
  };
  return tail(first_where_not({all.first, least}, is_extreme) - 1, -1) +
         tail(first_where_not({least, all.last}, std::not_fn(is_extreme)), 1);
}

struct Atom {
  double sum = 0;
  double probability = 0;
};

/// For each node of a layer, the law of the sum of the terms before it, or after it.
struct Laws {
  explicit Laws(size_t nodes) : by_node(nodes) {}

  /// Sorts each law, and joins sums that differ only by rounding.
  void tidy() {
    for (auto& law : by_node) {
      boost::sort::pdqsort_branchless(law.begin(), law.end(), [](Atom a, Atom b) { return a.sum < b.sum; });
      size_t kept = 0;
      for (const Atom atom : law) {
        if (kept > 0 && atom.sum <= law[kept - 1].sum * (1 + 1e-15)) {
          law[kept - 1].probability += atom.probability;
        } else {
          law[kept++] = atom;
        }
      }
      law.resize(kept);
    }
  }

  std::vector<std::vector<Atom>> by_node;
};

/// The probabilities of each atom and all above it, and a last 0.
void sum_tails(const std::vector<Atom>& law, std::vector<double>& tails) {
  tails.assign(law.size() + 1, 0);
  for (size_t i = law.size(); i-- > 0;) tails[i] = tails[i + 1] + law[i].probability;
}

size_t first_from(const std::vector<Atom>& law, double sum) {
  return std::ranges::lower_bound(law, sum, {}, &Atom::sum) - law.begin();
}

/// Carries laws in from both ends of the network until they meet. Paths from the start are settled as soon as the
/// bounds of their node decide them.
class Meeting {
 public:
  Meeting(const Network& network, double threshold, Budget& budget)
      : layers_(network.layers), threshold_(threshold), budget_(budget), back_(layers_.size() - 1) {
    before_.by_node[0] = after_.by_node[0] = {{0, 1}};
  }

  double p_value() {
    while (front_ < back_) forward_cost() <= backward_cost() ? go_forward() : go_backward();
    for (size_t node = 0; node < before_.by_node.size(); ++node) {
      const auto& after = after_.by_node[node];
      sum_tails(after, tails_);
      for (const Atom atom : before_.by_node[node]) {
        extreme_ += atom.probability * tails_[first_from(after, threshold_ - atom.sum)];
      }
    }
    return extreme_;
  }

 private:
  i64 forward_cost() const {
    const Network::Layer& layer = layers_[front_];
    size_t cost = 0;
    for (size_t node = 0; node < layer.nodes.size(); ++node) {
      cost += before_.by_node[node].size() * layer.edges_of(layer.nodes[node]).size();
    }
    return i64(cost / 2);
  }

  i64 backward_cost() const {
    size_t cost = 0;
    for (const Network::Edge& edge : layers_[back_ - 1].edges) cost += after_.by_node[edge.target].size();
    return i64(cost);
  }

  void go_forward() {
    const Network::Layer& layer = layers_[front_++];
    Laws next(layers_[front_].nodes.size());
    for (size_t node = 0; node < layer.nodes.size(); ++node) {
      const auto& law = before_.by_node[node];
      if (law.empty()) continue;
      sum_tails(law, tails_);
      for (const Network::Edge& edge : layer.edges_of(layer.nodes[node])) {
        if (edge.probability == 0) continue;
        const Network::Node& target = layers_[front_].nodes[edge.target];
        const double term = layer.terms[edge.term];
        const size_t first_open = first_from(law, threshold_ - term - target.most);
        const size_t first_extreme = first_from(law, threshold_ - term - target.least);
        extreme_ += edge.probability * tails_[first_extreme];
        carry(std::span(law).subspan(first_open, first_extreme - first_open), term, edge, next.by_node[edge.target]);
      }
    }
    next.tidy();
    before_ = std::move(next);
  }

  void go_backward() {
    const Network::Layer& layer = layers_[--back_];
    Laws next(layer.nodes.size());
    for (size_t node = 0; node < layer.nodes.size(); ++node) {
      for (const Network::Edge& edge : layer.edges_of(layer.nodes[node])) {
        carry(after_.by_node[edge.target], layer.terms[edge.term], edge, next.by_node[node]);
      }
    }
    next.tidy();
    after_ = std::move(next);
  }

  void carry(std::span<const Atom> atoms, double term, const Network::Edge& edge, std::vector<Atom>& to) {
    budget_.spend(i64(atoms.size()));
    for (const Atom atom : atoms) to.push_back({atom.sum + term, atom.probability * edge.probability});
  }

  const std::vector<Network::Layer>& layers_;
  double threshold_;
  Budget& budget_;
  size_t front_ = 0;
  size_t back_;
  Laws before_{1};
  Laws after_{1};
  std::vector<double> tails_;
  double extreme_ = 0;
};

}  // namespace

std::optional<double> exact_p_value(const Fiber& fiber, const Statistic& statistic, i64 budget) {
  if (fiber.blocks.empty()) return 1;
  if (fiber.cells.size() == 4) return std::min(1.0, two_by_two(fiber, statistic));
  try {
    Budget left(budget);
    const Network network(fiber, statistic, left);
    return std::min(1.0, Meeting(network, statistic.threshold(), left).p_value());
  } catch (const Budget::Spent&) {
    return std::nullopt;
  }
}

}  // namespace ergodic::table
