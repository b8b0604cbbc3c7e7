#include "lib/ising/dynamics.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "lib/core/math.h"
#include "lib/ising/scales.h"

namespace ergodic::ising {
namespace {

/// Larger lattices keep one bit per spin, and can be split over ranks.
constexpr i64 kMostSitesForClusters = 1 << 23;

struct Named {
  const char* name;
  Dynamics dynamics;
};

constexpr std::array kUpdates = {Named{"heat-bath", {}}, Named{"metropolis", {Update::kMetropolis}},
                                 Named{"single-site", {Update::kSingleSite}},
                                 Named{"swendsen-wang", {Update::kHeatBath, 0, Cluster::kSwendsenWang}},
                                 Named{"wolff", {Update::kHeatBath, 0, Cluster::kWolff}}};

Dynamics named(const std::string& name) { return std::ranges::find(kUpdates, name, &Named::name)->dynamics; }

/// An antiferromagnet's clusters grow too large where it is frustrated, and a field pins them.
bool clusters_can_help(const System& system) {
  const Lattice& lattice = system.lattice;
  const bool is_frustrated =
      lattice.periodic && std::ranges::any_of(lattice.sides, [](i64 side) { return side % 2 == 1; });
  const bool is_hampered = system.field != 0 || (is_frustrated && lattice.dimension() > 1);
  return lattice.sites() <= kMostSitesForClusters && (system.beta > 0 || !is_hampered);
}

/// Whether reversed domains carry a share of the order's variance, and local updates would be slow to make them.
bool walls_matter(const System& system) {
  const Domains domains(system);
  if (domains.density >= 1) return false;
  const double of_single_spins = 4 * reproducible::exp(-4 * system.lattice.dimension() * std::abs(system.beta));
  const double of_domains = domains.count() * domains.share * domains.share * double(system.lattice.sites());
  return of_domains > 0.01 * of_single_spins && domains.count() > 1e-9 && domains.lifetime > 50;
}

/// Metropolis moves faster, except where nearly all of its flips succeed, or hardly any. In a field its kernel is
/// slower.
Dynamics local_for(const System& system) {
  const double critical = critical_beta(system.lattice.dimension());
  const double coupling = std::abs(system.beta);
  return named(system.field == 0 && coupling > 0.4 * critical && coupling < 1.25 * critical ? "metropolis"
                                                                                            : "heat-bath");
}

// The thresholds are where the two took equally long, by the geometric mean over the energy and the order.
Dynamics choose_for(const System& system) {
  if (!clusters_can_help(system)) return local_for(system);
  const int dimension = system.lattice.dimension();
  const auto length = double(system.lattice.longest_side());
  const double time = local_autocorrelation_time(system);
  const bool is_ordered = std::abs(system.beta) > critical_beta(dimension);
  const bool is_slow =
      time > std::array{25, is_ordered ? 300 : 100, 140}.at(dimension - 1) && (dimension != 2 || length > 35);
  if (!is_slow && !walls_matter(system)) return local_for(system);
  if (dimension == 1) return named("swendsen-wang");
  // A single cluster pays where it spans a box.
  const bool spans_box = dimension == 3 && is_slow && system.field == 0 && time >= length * length / 8;
  return spans_box ? Dynamics{Update::kHeatBath, 6, Cluster::kWolff}
                   : Dynamics{Update::kHeatBath, 2, Cluster::kSwendsenWang};
}

}  // namespace

Dynamics Dynamics::choose(const std::string& update, const System& system) {
  return update == "auto" ? choose_for(system) : named(update);
}

Dynamics Dynamics::from_choices(const Json& choices) {
  Dynamics dynamics = named(choices.at("update"));
  dynamics.sweeps = choices.value("heat_bath_sweeps", dynamics.sweeps);
  return dynamics;
}

Json Dynamics::choices() const {
  const auto* found = std::ranges::find_if(kUpdates, [&](const Named& update) {
    return update.dynamics.local == local && update.dynamics.cluster == cluster;
  });
  Json choices = {{"update", found->name}};
  if (sweeps != found->dynamics.sweeps) choices["heat_bath_sweeps"] = sweeps;
  return choices;
}

double flat_step_time(const Lattice& lattice, const Dynamics& dynamics) {
  const double per_site = std::array{0.0, 3.0, 10.0}.at(size_t(dynamics.cluster)) + 0.4 * double(dynamics.sweeps);
  return per_site * double(lattice.sites());
}

}  // namespace ergodic::ising
