#include "analysis/ising/blind_spots.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/reliability.h"
#include "lib/core/math.h"
#include "lib/ising/dynamics.h"
#include "lib/ising/scales.h"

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
  const Domains expected(system);
  const auto [density, area, between_walls, at_ends, share, lifetime] = expected;
  if (density >= 1) return;
  const auto sites = double(system.lattice.sites());
  const Diagnostics& order = point.find("abs_magnetization")->diagnostics.value();
  const bool is_ferromagnet = system.beta > 0;
  const double domains = expected.count();

  // A ferromagnet's draws show the domains. Otherwise we go by their lifetime, which clusters cut to a few steps.
  const bool has_clusters = Dynamics::from_choices(point.choices).cluster != Cluster::kNone && system.field == 0;
  const double steps = double(point.total_draws) * point.choices.at("thin").get<double>();
  const double events = is_ferromagnet ? count_dips(read_order(), order.mean, (1 - share) * order.mean)
                                       : domains * steps / (has_clusters ? 2 : lifetime);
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
