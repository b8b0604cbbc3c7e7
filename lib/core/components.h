#pragma once

#include <vector>

#include <span>
#include "lib/core/integers.h"

namespace ergodic {

/// A directed graph: the edges of vertex v lead to `targets[starts[v]]` up to `targets[starts[v + 1]]`.
struct Graph {
  size_t vertices() const { return starts.size() - 1; }
  void end_vertex() { starts.push_back(targets.size()); }
  std::span<const u32> targets_of(size_t vertex) const {
    return std::span(targets).subspan(starts[vertex], starts[vertex + 1] - starts[vertex]);
  }

  std::vector<size_t> starts{0};
  std::vector<u32> targets;
};

/// The strongly connected component of each vertex. They are numbered in the order of their first vertex.
std::vector<u32> strong_components(const Graph& graph);

}  // namespace ergodic
