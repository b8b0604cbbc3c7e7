#pragma once

#include <span>

#include "lib/ising/picture.h"
#include "lib/ising/spins.h"

// Finds the places of packed spins. Both functions add what this rank's part of one batch holds.
namespace ergodic::ising {

/// The up spins in each layer across the longest side, chain after chain of the word.
void count_layers(const Spins& spins, const Geometry& geometry, i64 batch, std::span<i64> counts);

/// Draws the first chain of the first batch.
void draw_picture(const Spins& spins, const Geometry& geometry, Picture& picture);

}  // namespace ergodic::ising
