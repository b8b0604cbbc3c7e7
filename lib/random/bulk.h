#pragma once

#include <array>
#include <span>

#include "lib/random/address.h"
#include "lib/random/odds.h"

// Many random words at once, on vectors. Word i comes from the stream at place `16 * chunk + i % 16`.
namespace ergodic {

inline constexpr int kBulkLanes = 16;

/// The size of `words` is a multiple of kBulkLanes.
void fill_random(Key key, i64 step, u64 chunk, std::span<u32> words);

/// The same with bits that are 1 with the given odds.
void fill_bernoulli(const Odds& odds, Key key, i64 step, u64 chunk, std::span<u32> words);

/// Hands out the words of one step in pieces.
template <size_t kPiece>
class RandomPieces {
 public:
  RandomPieces(Key key, i64 step) : key_(key), step_(step) {}

  std::span<u32, kPiece> next() {
    if (used_ == kPieces) {
      fill_random(key_, step_, chunk_++, words_);
      used_ = 0;
    }
    return std::span<u32, kPiece>(&words_[kPiece * used_++], kPiece);
  }

 private:
  static constexpr size_t kPieces = 8;

  Key key_;
  i64 step_;
  u64 chunk_ = 0;
  size_t used_ = kPieces;
  alignas(64) std::array<u32, kPieces * kPiece> words_;  // NOLINT(*-member-init): filled before use
};

}  // namespace ergodic
