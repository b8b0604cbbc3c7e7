#include <fmt/format.h>

#include "analysis/markov/output.h"
#include "lib/io/csv.h"

namespace ergodic::markov {

std::string to_csv(const Chain& chain) {
  const bool is_dense = chain.size() <= kSmallChain;
  std::string text = is_dense ? "state" : "from,to,probability\n";
  for (size_t state = 0; state < chain.size() && is_dense; ++state) text += ',' + csv_text(chain.name(state));
  for (size_t row = 0; row < chain.size(); ++row) {
    const std::string from = csv_text(chain.name(row));
    if (is_dense) {
      text += '\n' + from;
      for (size_t to = 0; to < chain.size(); ++to) text += fmt::format(",{}", chain.matrix.at(row, to));
    } else {
      chain.matrix.for_row(
          row, [&](u32 to, double value) { text += fmt::format("{},{},{}\n", from, csv_text(chain.name(to)), value); });
    }
  }
  return is_dense ? text + '\n' : text;
}

}  // namespace ergodic::markov
