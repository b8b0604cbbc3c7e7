#include "lib/ising/packed_reading.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace ergodic::ising {
namespace {

/// Calls `visit(cell, word)` for every word, with all but its sites cleared.
template <class Visit>
void for_each_word(const Spins& spins, const Geometry& geometry, i64 batch, Visit visit) {
  constexpr i64 kAtOnce = 1 << 16;
  const auto& axes = geometry.layout.axes;
  const int dimension = geometry.layout.dimension;
  const Range all = geometry.storage.words;
  std::vector<u32> words;
  for (int colour = 0; colour < 2; ++colour) {
    for (i64 first = all.first; first < all.last; first += kAtOnce) {
      words.resize(std::min(kAtOnce, all.last - first));
      spins.read(batch, geometry.storage.origin[colour] + first, words);
      geometry.sites.keep_sites(colour, first, words);
      std::array<i64, 3> cell{};
      i64 left_in_row = 0;
      for (i64 i = 0; i < std::ssize(words); ++i, cell[0] += 2, left_in_row -= 2) {
        if (words[i] == 0) continue;
        if (left_in_row <= 0) {
          cell[0] = 2 * (first + i) + colour;
          for (int a = dimension - 1; a > 0; cell[0] %= axes[a--].pitch) cell[a] = cell[0] / axes[a].pitch;
          left_in_row = axes[0].cells - cell[0];
        }
        visit(cell, words[i]);
      }
    }
  }
}

i64 sum_of_bytes(u64 bytes) {
  constexpr u64 kEven = 0x00FF00FF00FF00FF;
  return i64(((bytes & kEven) + (bytes >> 8 & kEven)) * 0x0001000100010001 >> 48);
}

}  // namespace

void count_layers(const Spins& spins, const Geometry& geometry, i64 batch, std::span<i64> counts) {
  const Layout& layout = geometry.layout;
  const auto a = size_t(std::ranges::max_element(layout.axes, {}, &Axis::side) - layout.axes.begin());
  const Axis& axis = layout.axes[a];
  // For each cell of the axis, a byte for each bit. They are emptied before they can overflow.
  struct Counter {
    std::array<u64, 4> bytes{};
    int words = 0;
  };
  std::vector<Counter> counters(axis.cells);
  std::array<i64, 32> first_layers{};  // by bit
  std::array<i64, 32> places{};
  for (int bit = 0; bit < 32; ++bit) {
    first_layers[bit] = axis.slabs > 1 ? bit / layout.chains_per_word * axis.cells : 0;
    places[bit] = bit % layout.chains_per_word * axis.side + first_layers[bit];
  }
  const auto empty = [&](i64 cell) {
    const Counter counter = std::exchange(counters[cell], {});
    const i64 layers_left = axis.side - cell;
    if (axis.slabs == 1 && layout.chains_per_word == 1) {
      for (const u64 bytes : counter.bytes) counts[cell] += sum_of_bytes(bytes);
      return;
    }
    for (size_t bit = 0; bit < 32 && first_layers[bit] < layers_left; ++bit)
      counts[places[bit] + cell] += i64(counter.bytes[bit % 4] >> bit / 4 * 8 & 0xFF);
  };
  for_each_word(spins, geometry, batch, [&](const std::array<i64, 3>& cell, u64 word) {
    Counter& counter = counters[cell[a]];
    word = (word | word << 16) & 0x0000FFFF0000FFFF;
    word = (word | word << 8) & 0x00FF00FF00FF00FF;
    word |= word << 4;  // a nibble in each byte
    for (int bit = 0; bit < 4; ++bit) counter.bytes[bit] += word >> bit & 0x0101010101010101;
    if (++counter.words == 255) empty(cell[a]);
  });
  for (i64 cell = 0; cell < axis.cells; ++cell) empty(cell);
}

void draw_picture(const Spins& spins, const Geometry& geometry, Picture& picture) {
  const Layout& layout = geometry.layout;
  for_each_word(spins, geometry, 0, [&](const std::array<i64, 3>& cell, u32 word) {
    for (word &= layout.chain_bits(1); word != 0; word &= word - 1) {
      std::array<i64, 3> at{};
      for (int a = 0; a < layout.dimension; ++a) {
        const Axis& axis = layout.axes[a];
        at[layout.order[a]] =
            cell[a] + (axis.slabs > 1 ? std::countr_zero(word) / layout.chains_per_word * axis.cells : 0);
      }
      picture.add_up_spin(at);
    }
  });
}

}  // namespace ergodic::ising
