#pragma once

#include <span>

#include "lib/ising/geometry.h"
#include "lib/ising/rule.h"
#include "lib/parallel/team.h"
#include "lib/random/address.h"

// The stages of a sweep, in the best instruction set that the CPU has.
namespace ergodic::ising {

void update_strips(u32* buffer, const Stencil& stencil, const Rule& rule, Key key, i64 step, Range strips);
void randomise_strip(u32* buffer, const Stencil& stencil, const Odds& odds, Key key, i64 step, i64 strip);

/// Does this thread's share of the copies. `noise` is null for copies without leaves.
void copy_faces(u32* buffer, const u32* noise, std::span<const FaceCopy> copies, const Team& team);

/// Adds the counts of some of the geometry's pieces to one tally per chain of the word.
void count_pieces(const u32* buffer, const Geometry& geometry, Range pieces, Tally* tallies);

}  // namespace ergodic::ising
