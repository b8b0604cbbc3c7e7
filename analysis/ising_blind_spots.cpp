#include "analysis/ising_blind_spots.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/reliability.h"
#include "lib/core/math.h"
#include "lib/ising/walls.h"

namespace ergodic::ising {
namespace {

/// `events` is how many the run saw, or could expect to; the more, the less of a shift can be missing.
void void_shifted(PointSummary& point, const std::map<std::string, double>& shifts, const char* cause, double events) {
  for (Estimate& estimate : point.estimates) {
    const auto shift = shifts.find(estimate.name);
    if (estimate.reliable && shift != shifts.end() && std::abs(shift->second) / (1 + events) > estimate.error / 2) {
      void_estimate(estimate, point, "too-few-draws", cause, 2 * kLeastEvents / std::max(events, 0.5));
    }
  }
}

void check_reversals(const System& system, PointSummary& point) {
  const double order = point.find("abs_magnetization")->value;
  const double gain = 2 * std::abs(system.beta * system.field) * double(system.lattice.sites()) * order;
  const double probability = 1 / (1 + reproducible::exp(gain));
  const double events = probability * double(point.total_draws);
  if (events >= kLeastEvents) return;
  void_shifted(point, {{"magnetization", 2 * order * probability}},
               "it depends on reversals of all spins, which this field makes rare", events);
}

/// How often the chains came down from `high` to below `low`.
double count_dips(std::span<const Draws> groups, double high, double low) {
  double dips = 0;
  for (const Draws& group : groups) {
    bool is_high = false;
    for (const double value : group.values) {
      dips += is_high && value < low ? 1 : 0;
      is_high = value >= high || (is_high && value >= low);
    }
  }
  return dips;
}

void check_walls(const System& system, const ReadOrder& read_order, PointSummary& point) {
  const double density = wall_density(system);
  if (density >= 1) return;
  const auto sites = double(system.lattice.sites());
  const auto length = double(system.lattice.longest_side());
  const double area = sites / length;
  const Diagnostics& order = point.find("abs_magnetization")->diagnostics.value();
  const bool is_ferromagnet = system.beta > 0;

  // A reversed domain lies between two walls, or between one and a free end. Other walls and the field keep it short.
  const double pressure = is_ferromagnet ? 2 * system.beta * std::abs(system.field) * area : 0;
  const double extent = 1 / std::max({2 / length, density, pressure});
  const double between_walls = density * density * length * extent;
  const double at_ends = system.lattice.periodic ? 0 : 2 * density * extent;
  const double domains = between_walls + at_ends;
  const double share = extent / length;

  // A ferromagnet's draws show the domains. Otherwise we go by their lifetime: walls diffuse, slower the larger.
  const double sweeps = double(point.total_draws) * point.choices.at("thin").get<double>();
  const double events = is_ferromagnet ? count_dips(read_order(), order.mean, (1 - share) * order.mean)
                                       : domains * sweeps / (extent * extent * area / 3);
  if (events >= kLeastEvents) return;

  const double wall_energy = 2 * area;
  std::map<std::string, double> shifts = {
      {"energy", (2 * between_walls + at_ends) * wall_energy / sites},
      {"specific_heat", (4 * between_walls + at_ends) * std::pow(system.beta * wall_energy, 2) / sites}};
  if (is_ferromagnet) {
    shifts["abs_magnetization"] = domains * share * order.mean;
    shifts["magnetization"] = domains * share * point.find("magnetization")->value;
    shifts["susceptibility"] = system.beta * sites * domains * std::pow(2 * share * order.mean, 2) / 3;
    shifts["binder"] = domains * share * share * 0.7;
  }
  void_shifted(point, shifts, "it depends on domain walls across the lattice, of which the run saw too few", events);
}

}  // namespace

void check_blind_spots(const System& system, const ReadOrder& read_order, PointSummary& point) {
  check_reversals(system, point);
  check_walls(system, read_order, point);
}

}  // namespace ergodic::ising
