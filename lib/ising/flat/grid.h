#pragma once

#include <array>
#include <span>
#include <vector>

#include "lib/ising/system.h"

// The flat form of one lattice, for cluster updates and tempering: site i is bit i of an array. The sides are in
// ascending order, and the first varies fastest.
namespace ergodic::ising {

/// One bit per site, between two words of zeros.
class Bits {
 public:
  Bits() = default;
  explicit Bits(i64 words) : words_(words + 2) {}

  u64* data() { return words_.data() + 1; }
  const u64* data() const { return words_.data() + 1; }
  u64& operator[](i64 word) { return data()[word]; }
  u64 operator[](i64 word) const { return data()[word]; }
  bool at(i64 site) const { return (data()[site >> 6] >> (site & 63) & 1) != 0; }

  /// The 64 bits from this one on, which may lie up to a word outside.
  u64 from(i64 site) const {
    const u64* word = data() + (site >> 6);
    return word[0] >> (site & 63) | word[1] << 1 << (~site & 63);
  }

 private:
  std::vector<u64> words_;
};

struct Grid {
  /// Random numbers are addressed by chunks of so many words, and threads share whole chunks.
  static constexpr i64 kChunkWords = 128;

  /// Sites and their runs are numbered in 32 bits.
  static constexpr i64 kMostSites = 2'000'000'000;

  struct Axis {
    i64 side = 1;
    i64 stride = 1;
    Bits first{};  ///< the sites at coordinate 0
    Bits last{};

    i64 span() const { return (side - 1) * stride; }
  };

  explicit Grid(const Lattice& lattice);

  static i64 words_for(const Lattice& lattice) { return round_up(ceil_div(lattice.sites(), 64), 8); }
  Range chunks() const { return {0, ceil_div(words, kChunkWords)}; }
  Range words_of(Range chunks) const {
    return Range{chunks.first * kChunkWords, chunks.last * kChunkWords}.within({0, words});
  }

  /// Puts into `to[word - some.first]` each site's neighbour before or after it on an axis, as on a torus.
  void neighbours(const Bits& spins, const Axis& axis, bool is_after, Range some, u64* to) const;

  Tally tally(const Bits& spins, Range some) const;

  /// The up spins in each layer across the last axis, which is the longest.
  void count_layers(const Bits& spins, std::span<i64> counts) const;

  bool periodic;
  i64 sites;
  i64 words;
  std::vector<Axis> axes;
  std::array<int, 3> order{0, 1, 2};  ///< of the axes among the lattice's
  Bits all;
  Bits odd;  ///< the sites of one colour
};

}  // namespace ergodic::ising
