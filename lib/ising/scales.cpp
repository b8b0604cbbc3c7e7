#include "lib/ising/scales.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "lib/core/math.h"

namespace ergodic::ising {

double critical_beta(int dimension) { return std::array{0.0, 0.44068679, 0.2216546}.at(dimension - 1); }

// From the correlation length and a dynamic exponent of 2.
double local_autocorrelation_time(const System& system) {
  const int dimension = system.lattice.dimension();
  const double coupling = std::abs(system.beta);
  const double distance = std::abs(coupling - critical_beta(dimension));
  double time = reproducible::exp(4 * coupling) / 2;
  if (dimension == 2) time = 1 / (16 * distance * distance);
  if (dimension == 3) time = 0.1 / (distance * std::sqrt(std::sqrt(distance)));
  if (dimension > 1 && coupling > critical_beta(dimension)) time /= 2;
  auto length = double(system.lattice.longest_side());
  if (const double field = system.beta * std::abs(system.field); field > 0) {
    length = std::min(length, 2 * reproducible::pow(field, std::array{-1.0, -8.0 / 15, -0.403}.at(dimension - 1)));
  }
  return std::min(time, length * length / 4);
}

double wall_density(const System& system) {
  const Lattice& lattice = system.lattice;
  const double coupling = std::abs(system.beta);
  const double excess = coupling - critical_beta(lattice.dimension());
  if (excess <= 0) return 1;

  // Onsager's tension in 2D; in 3D a line from the critical point to the limit of flat walls.
  const double kink = reproducible::exp(-2 * coupling);
  double tension = 2 * coupling;
  if (lattice.dimension() == 2) tension += reproducible::log((1 - kink) / (1 + kink));
  if (lattice.dimension() == 3) tension = std::min(tension, 3.8 * excess);

  const double area = double(lattice.sites()) / double(lattice.longest_side());
  if (tension * area < 1) return 1;
  const double density = reproducible::exp(-tension * area);
  if (!lattice.periodic || lattice.dimension() != 2) return density;
  // On a 2D torus a wall is a random walk that must come back to where it began.
  const double stiffness = (reproducible::exp(tension) - reproducible::exp(-tension)) / 2;
  return density / std::sqrt(1 + 2 * std::numbers::pi * area / stiffness);
}

Domains::Domains(const System& system) : density(wall_density(system)) {
  const auto length = double(system.lattice.longest_side());
  area = double(system.lattice.sites()) / length;
  // Other walls and the field keep a domain short.
  const double pressure = system.beta > 0 ? 2 * system.beta * std::abs(system.field) * area : 0;
  const double extent = 1 / std::max({2 / length, density, pressure});
  between_walls = density * density * length * extent;
  at_ends = system.lattice.periodic ? 0 : 2 * density * extent;
  share = extent / length;
  lifetime = extent * extent * area / 3;  // walls diffuse, slower the larger they are
}

}  // namespace ergodic::ising
