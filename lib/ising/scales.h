#pragma once

#include "lib/ising/system.h"

// Rough physics of a system, for choosing its defaults and for doubting its results.
namespace ergodic::ising {

double critical_beta(int dimension);

/// Very roughly, in sweeps of a local update.
double local_autocorrelation_time(const System& system);

/// Roughly how many domain walls cut across the longest side, per site of its length and without a field. It is 1
/// where the lattice does not order.
double wall_density(const System& system);

/// Reversed domains in an ordered lattice. One lies between two walls, or between a wall and a free end.
struct Domains {
  explicit Domains(const System& system);

  /// Their mean number.
  double count() const { return between_walls + at_ends; }

  double density;  ///< of walls
  double area;     ///< of a wall
  double between_walls;
  double at_ends;
  double share;     ///< of the lattice, in one domain
  double lifetime;  ///< in local sweeps
};

}  // namespace ergodic::ising
