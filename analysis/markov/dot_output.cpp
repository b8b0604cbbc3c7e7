#include "analysis/markov/output.h"
#include "lib/core/error.h"

namespace ergodic::markov {
namespace {

constexpr size_t kMostEdges = 100'000;

/// Within quotes, Graphviz gives a meaning to backslashes and to HTML entities.
std::string label_of(std::string_view name) {
  std::string label;
  for (const char letter : name) {
    if (letter == '"' || letter == '\\') label += '\\';
    label += letter;
    if (letter == '&') label += "amp;";
  }
  return label;
}

}  // namespace

std::string to_dot(const Answer& answer) {
  const Chain& chain = answer.chain;
  if (chain.matrix.targets.size() > kMostEdges) refuse("--dot draws at most {} transitions", kMostEdges);
  std::string text = "digraph markov {\n  rankdir=LR;\n";
  for (size_t index = 0; const Class& one : answer.structure.classes) {
    text +=
        fmt::format("  subgraph cluster_{0} {{\n    label=\"class {0}: {1}{2}\";\n    style={3};\n", index++,
                    one.is_closed ? "closed" : "transient",
                    one.period > 1 ? fmt::format(", period {}", one.period) : "", one.is_closed ? "solid" : "dashed");
    for (const u32 state : one.states)
      text += fmt::format("    s{} [label=\"{}\"];\n", state, label_of(chain.name(state)));
    text += "  }\n";
  }
  for (size_t from = 0; from < chain.size(); ++from) {
    chain.matrix.for_row(from, [&](u32 to, double value) {
      text += fmt::format("  s{} -> s{} [label=\"{:.4g}\"];\n", from, to, value);
    });
  }
  return text + "}\n";
}

}  // namespace ergodic::markov
