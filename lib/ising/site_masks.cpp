#include "lib/ising/site_masks.h"

#include <algorithm>
#include <map>
#include <utility>

namespace ergodic::ising {
namespace {

/// Appends the masks of a block of layers.
void append_masks(const Layout& layout, Range block, std::array<std::vector<u32>, 2>& masks) {
  const auto first = i64(masks[0].size());
  for (auto& colour : masks) colour.resize(first + round_up(layout.words(block).size(), kStripLanes));
  const auto& axes = layout.axes;
  std::array<Range, 3> cells;
  std::array<std::array<u32, 2>, 3> bits{};  // up to the last site's cell, and after it
  std::array<i64, 3> last_cell{};
  for (int a = 0; a < 3; ++a) {
    cells[a] = a + 1 == layout.dimension ? block : Range{0, axes[a].cells};
    bits[a] = {layout.slab_bits(axes[a], {0, axes[a].slabs}), layout.slab_bits(axes[a], {0, axes[a].slabs - 1})};
    last_cell[a] = axes[a].last_cell();
  }
  const int slabs = axes[0].slabs * axes[1].slabs * axes[2].slabs;
  const u32 used = ~0U >> (32 - slabs * layout.chains_per_word);
  const auto sites = [&](int a, i64 cell) { return bits[a][cell > last_cell[a] ? 1 : 0]; };
  for (i64 z = cells[2].first; z < cells[2].last; ++z) {
    for (i64 y = cells[1].first; y < cells[1].last; ++y) {
      for (i64 x = cells[0].first; x < cells[0].last; ++x) {
        const i64 cell = x + y * axes[1].pitch + z * axes[2].pitch - block.first * layout.slowest().pitch;
        masks[cell & 1][first + cell / 2] = used & sites(0, x) & sites(1, y) & sites(2, z);
      }
    }
  }
}

}  // namespace

SiteMasks::SiteMasks(const Layout& layout, Range layers) {
  const Axis& slowest = layout.slowest();
  const i64 block_layers = 2 * ceil_div(4 * kPieceWords, slowest.pitch);
  std::map<std::pair<i64, i64>, i64> first_masks;  // by a block's layers, and those of them without padding
  for (i64 layer = layers.first; layer < layers.last; layer += block_layers) {
    const Range block = layers.within({layer, layer + block_layers});
    const i64 unpadded = std::clamp(slowest.last_cell() + 1 - layer, i64{0}, block.size());
    const auto [entry, is_new] = first_masks.try_emplace({block.size(), unpadded}, masks[0].size());
    if (is_new) append_masks(layout, block, masks);
    const Range words = layout.words(block);
    for (i64 word = words.first; word < words.last; word += kPieceWords) {
      pieces.push_back({words.within({word, word + kPieceWords}), entry->second + word - words.first});
    }
  }
}

void SiteMasks::keep_sites(int colour, i64 first_word, std::span<u32> words) const {
  const Range wanted{first_word, first_word + i64(words.size())};
  auto piece = std::ranges::partition_point(pieces, [&](const Piece& p) { return p.words.last <= first_word; });
  for (; piece != pieces.end() && piece->words.first < wanted.last; ++piece) {
    const Range both = piece->words.within(wanted);
    for (i64 word = both.first; word < both.last; ++word) {
      words[word - first_word] &= masks[colour][piece->first_mask + word - piece->words.first];
    }
  }
}

}  // namespace ergodic::ising
