#include "lib/ising/layout.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <limits>

#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic::ising {
namespace {

/// Time of a half-sweep, in units of one updated word; the weights are fitted to profiles.
double half_sweep_time(const Layout& layout) {
  const i64 words = round_up(layout.words(layout.all_layers()).size(), kStripLanes);
  double time = 40 + double(words + 20 * ceil_div(words, kStripWords));
  double cells = 1;
  for (int a = 0; a < layout.dimension; ++a) cells *= double(layout.axes[a].cells);
  for (int a = 0; a < layout.dimension; ++a) {
    const Axis& axis = layout.axes[a];
    const double ghosts = cells / double(axis.cells);
    const double row = a == 0 ? 1 : double(layout.axes[0].cells) / 2;
    const double copies = layout.periodic && axis.side % 2 == 1 ? 1.5 : 1;
    time += copies * ghosts * (row < kStripLanes ? 1 : 0.2) + (layout.periodic ? 0 : ghosts);
  }
  return time;
}

}  // namespace

std::string Packing::name(int dimension) const {
  std::string text;
  for (int a = 0; a < dimension; ++a) text += char((a == folded ? 'X' : 'x') + order[a]);
  return text + '/' + std::to_string(chains_per_word);
}

Packing Packing::parse(std::string_view name, int dimension) {
  const auto parts = split(name, '/');
  const std::string axes = lower_case(parts[0]);
  if (parts.size() != 2 || !std::ranges::is_permutation(axes, std::string_view("xyz").substr(0, dimension))) {
    refuse("'{}' is not a packing of {} axes", name, dimension);
  }
  Packing packing;
  for (int a = 0; a < dimension; ++a) {
    packing.order[a] = axes[a] - 'x';
    if (axes[a] != parts[0][a]) packing.folded = a;
  }
  packing.chains_per_word = int(std::bit_floor(u32(parse_count(parts[1], 1, 32))));
  return packing;
}

Layout::Layout(const Lattice& lattice, const Packing& packing)
    : dimension(lattice.dimension()),
      periodic(lattice.periodic),
      chains_per_word(packing.chains_per_word),
      order(packing.order) {
  i64 pitch = 1;
  for (int a = 0; a < dimension; ++a) {
    const i64 side = lattice.sides[packing.order[a]];
    const i64 most_slabs = a == packing.folded ? 32 / chains_per_word : 1;
    const i64 cells = std::min(side, round_up(ceil_div(side, most_slabs), 2));
    axes[a] = {side, cells, pitch, int(ceil_div(side, cells))};
    pitch = pitch * (cells + 2) | 1;
  }
}

u32 Layout::slab_bits(const Axis& axis, Range slabs) const {
  if (axis.slabs == 1) return slabs.contains(0) ? ~0U : 0;
  return u32((u64{1} << slabs.last * chains_per_word) - (u64{1} << slabs.first * chains_per_word));
}

u32 Layout::chain_bits(u32 chains) const {
  for (int width = chains_per_word; width < 32; width *= 2) chains |= chains << width;
  return chains;
}

i64 Layout::most_parts() const {
  if (slowest().slabs > 1 || dimension == 1) return 1;
  return std::max<i64>(1, std::min(slowest().cells / 2, words(all_layers()).size() / (4 * i64{kStripWords})));
}

Range Layout::part(int index, int parts) const {
  const Range pairs = Range{0, slowest().cells / 2}.part(index, parts);
  return {2 * pairs.first, index + 1 == parts ? slowest().cells : 2 * pairs.last};
}

Packing choose_packing(const Lattice& lattice, i64 chains) {
  // A lattice that may be short of chains to give to ranks should be able to give them layers.
  const bool may_be_split = lattice.sites() >= (chains == 1 ? 1 << 18 : 1 << 22);
  Packing best;
  double best_score = std::numeric_limits<double>::infinity();
  Packing packing;
  do {
    for (packing.folded = 0; packing.folded < lattice.dimension(); ++packing.folded) {
      for (packing.chains_per_word = 1; packing.chains_per_word <= 32; packing.chains_per_word *= 2) {
        const Layout layout(lattice, packing);
        const i64 batches = ceil_div(chains, packing.chains_per_word);
        // The time on one core, plus twice that on sixteen.
        double score = half_sweep_time(layout) * double(batches + 2 * ceil_div(batches, 16));
        if (may_be_split && layout.most_parts() == 1) score *= 1.5;
        if (may_be_split) score *= 1 + 1.0 / double(layout.slowest().cells);  // thin layers make small halos
        if (score < best_score) {
          best = packing;
          best_score = score;
        }
      }
    }
  } while (std::next_permutation(packing.order.begin(), packing.order.begin() + lattice.dimension()));
  return best;
}

}  // namespace ergodic::ising
