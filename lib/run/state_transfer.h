#pragma once

#include <functional>
#include <span>

#include "lib/run/model.h"

// The chains' state passes through rank 0 in bounded pieces, so that no rank ever holds all of it.
namespace ergodic {

struct HeldState {
  Chains* chains = nullptr;
  i64 point_offset = 0;  ///< where its point's state begins in the run's
};

// Only rank 0 calls these.
using WriteState = std::function<void(i64 offset, std::span<const std::byte>)>;
using ReadState = std::function<void(i64 offset, std::span<std::byte>)>;

// Collective. Each rank gives the states that it holds.
void save_states(const World& world, std::span<const HeldState> states, const WriteState& write);
void load_states(const World& world, std::span<const HeldState> states, const ReadState& read);

}  // namespace ergodic
