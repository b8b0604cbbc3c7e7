#include "lib/core/components.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace ergodic {

std::vector<u32> strong_components(const Graph& graph) {
  std::vector<std::pair<u32, u32>> edges;
  edges.reserve(graph.targets.size());
  for (u32 from = 0; from < graph.vertices(); ++from) {
    for (const u32 to : graph.targets_of(from)) edges.emplace_back(from, to);
  }
  using None = boost::no_property;
  const boost::compressed_sparse_row_graph<boost::directedS, None, None, None, u32, size_t> sparse(
      boost::edges_are_sorted, edges.begin(), edges.end(), u32(graph.vertices()), edges.size());
  std::vector<u32> components(graph.vertices());
  if (components.empty()) return components;
  constexpr u32 kUnseen = ~0U;
  std::vector<u32> renumbered(
      boost::strong_components(sparse,
                               boost::make_iterator_property_map(components.begin(), get(boost::vertex_index, sparse))),
      kUnseen);
  u32 next = 0;
  for (u32& component : components) {
    if (renumbered[component] == kUnseen) renumbered[component] = next++;
    component = renumbered[component];
  }
  return components;
}

}  // namespace ergodic
