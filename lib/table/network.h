#pragma once

#include <vector>

#include "lib/table/statistic.h"

namespace ergodic::table {

/// Limits the work of an enumeration.
class Budget {
 public:
  struct Spent {};

  explicit Budget(i64 units) : left_(units) {}

  void spend(i64 units) {
    if ((left_ -= units) < 0) throw Spent{};
  }

 private:
  i64 left_;
};

/// The tables of a fiber as the paths through a layered graph (Mehta and Patel 1983). A layer fills one cell, and a
/// node stands for the column sums that remain.
struct Network {
  struct Edge {
    u32 target = 0;
    u32 term = 0;  ///< an index into the layer's terms
    double probability = 0;
  };

  struct Node {
    size_t first_edge = 0;
    size_t last_edge = 0;
    double least = 0;  ///< of the sums of the terms from here on
    double most = 0;
  };

  struct Layer {
    std::span<const Edge> edges_of(const Node& node) const {
      return std::span(edges).subspan(node.first_edge, node.last_edge - node.first_edge);
    }

    std::vector<Node> nodes;
    std::vector<Edge> edges;
    std::vector<double> terms;
  };

  Network(const Fiber& fiber, const Statistic& statistic, Budget& budget);

  std::vector<Layer> layers;  ///< the first and the last have one node, and the last no edges
};

}  // namespace ergodic::table
