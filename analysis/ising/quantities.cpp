#include "analysis/ising/quantities.h"

#include <algorithm>
#include <cmath>

#include "analysis/ising/blind_spots.h"
#include "analysis/ising/exact.h"
#include "analysis/jackknife.h"
#include "analysis/reliability.h"
#include "lib/core/math.h"
#include "lib/ising/ising_point.h"
#include "lib/ising/observer.h"

namespace ergodic::ising {
namespace {

/// The second-moment correlation length along the longest side (Cooper, Freedman and Preston 1982).
Estimate correlation_length(const System& system, const Jackknife& jackknife, PointSummary& point) {
  const auto ratio_of = [&](std::span<const Moments> m) {
    const double variance = system.field == 0 ? m[kMagnetization].raw(2) : m[kMagnetization].variance();
    return double(system.lattice.sites()) * variance / m[kStructureFactor].raw(1) - 1;
  };
  const std::array bases = {point.estimates[kAbsMagnetization], point.estimates[kStructureFactor]};
  const auto [ratio, error] = jackknife.estimate(
      ratio_of, std::min(bases[0].diagnostics.value().ess_mean, bases[1].diagnostics.value().ess_mean));
  const double wave_number = 2 * reproducible::half_turns(1 / double(system.lattice.longest_side())).imag();
  Estimate length{"correlation_length", std::sqrt(ratio) / wave_number, error / (2 * std::sqrt(ratio) * wave_number)};
  for (const Estimate& basis : bases) inherit_doubt(length, basis, point);
  if (length.reliable && !(ratio > 5 * error)) {
    void_estimate(length, point, "too-few-draws", "it is too short beside the lattice to be told from 0", 16);
  }
  return length;
}

}  // namespace

void add_quantities(PointSummary& point) {
  const System system = system_of(point.parameters);
  const size_t variables = point.estimates.size();
  Jackknife jackknife;
  for (size_t i = 0; i < variables; ++i) {
    const bool is_needed = i != kMagnetization || variables > kStructureFactor;
    jackknife.add_variable(is_needed ? point.pool.read(i) : std::vector<Draws>(), point.estimates[i].value);
  }
  const double scale = system.beta * double(system.lattice.sites());
  using Means = std::span<const Moments>;
  const std::array<Jackknife::Function, kDerivedNames.size()> functions = {
      [&](Means m) { return system.beta * scale * m[kEnergy].variance(); },
      [&](Means m) { return scale * m[kAbsMagnetization].variance(); },
      [&](Means m) {
        const double second = m[kAbsMagnetization].raw(2);
        return 1 - m[kAbsMagnetization].raw(4) / (3 * second * second);
      }};

  // A weak field moves the energy without exciting a single spin, which would hide that excitations are
  // missing.
  const Estimate order = point.estimates[kAbsMagnetization];
  inherit_doubt(point.estimates[kEnergy], order, point);
  const Estimate energy = point.estimates[kEnergy];

  const double effective_size = std::min(energy.diagnostics.value().ess_mean, order.diagnostics.value().ess_mean);
  for (size_t i = 0; i < functions.size(); ++i) {
    const auto [value, error] = jackknife.estimate(functions[i], effective_size);
    Estimate derived{kDerivedNames[i], value, error};
    inherit_doubt(derived, order, point);
    inherit_doubt(derived, energy, point);
    const bool spread_is_known = !std::isnan((i == 0 ? energy : order).error);
    if (!spread_is_known || (!derived.reliable && error == 0)) derived.error = kUndefined;
    point.estimates.push_back(derived);
  }

  if (variables > kStructureFactor) point.estimates.push_back(correlation_length(system, jackknife, point));

  const auto read_order = [&] { return point.pool.read(kAbsMagnetization); };
  check_blind_spots(system, read_order, point);

  if (const auto exact = exact_on_torus(system)) {
    point.estimates[kEnergy].exact = exact->energy;
    point.estimates[variables].exact = exact->specific_heat;
  }
}

}  // namespace ergodic::ising
