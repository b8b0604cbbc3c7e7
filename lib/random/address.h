#pragma once

#include "lib/core/integers.h"

// Every random number has an address: a key, a step and a place. Ranks, threads, vector widths and devices
// never enter one, so they cannot change a draw.
namespace ergodic {

struct Key {
  u32 low = 0;
  u32 high = 0;
};

/// Keeps apart the uses that one chain has for randomness. The values are part of the run-file format.
enum class Purpose : u64 { kStart = 0, kStep = 1, kBoundary = 2, kDraw = 3, kRare = 4, kSwap = 5 };

/// The source of all keys of one parameter point.
struct Seed {
  u64 run = 0;
  i64 point = 0;

  Key key(i64 chain, Purpose purpose) const;
};

}  // namespace ergodic
