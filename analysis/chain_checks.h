#pragma once

#include "analysis/diagnostics.h"

// The figures of Diagnostics that look at chains one by one.
namespace ergodic {

void find_non_finite(std::span<const Draws> groups, Diagnostics& result);

/// A chain is stuck if it never changes, though the others change so often that it should have.
void find_stuck_chains(std::span<const Draws> groups, Diagnostics& result);

/// Nested R-hat (Margossian et al. 2024) over groups of consecutive chains, and the error from the chains' means.
void compare_chain_means(std::span<const Draws> groups, i64 superchains, Diagnostics& result);

}  // namespace ergodic
