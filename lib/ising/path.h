#pragma once

#include <memory>
#include <vector>

#include "lib/ising/system.h"
#include "lib/run/model.h"

// The log partition function is log 2 less the integral of the energy from beta = 0. A path is the points at which the
// energy is sampled: panels of Chebyshev-Lobatto nodes, each of which shares its ends with its neighbours.
namespace ergodic::ising {

inline constexpr size_t kNodesPerPanel = 8;

/// The betas after 0 of a path that ends at the system's. Panels shrink where the energy changes fast.
std::vector<double> lay_out_path(const System& system);

/// A path's draws per chain, as a share of those of the points that were asked for.
inline constexpr i64 kPathDrawsDivisor = 8;

/// Makes a point of the path to `end` from an ordinary one. Small lattices are cheap and noisy, so a step takes many of
/// the ordinary point's draws, and a draw is their mean.
std::unique_ptr<Point> make_path_point(std::unique_ptr<Point> ordinary, const Lattice& lattice, double end,
                                       const Json& choices);

inline bool is_on_a_path(const Json& parameters) { return parameters.contains("path"); }

}  // namespace ergodic::ising
