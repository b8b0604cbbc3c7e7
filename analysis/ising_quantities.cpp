#include "analysis/ising_quantities.h"

#include <algorithm>
#include <cmath>

#include "analysis/ising_exact.h"
#include "analysis/reliability.h"
#include "lib/core/math.h"
#include "lib/ising/system.h"

namespace ergodic::ising {
namespace {

enum Place { kEnergy, kMagnetization, kAbsMagnetization, kSpecificHeat };

/// In a field the spins are now and then all reversed. Reversals too rare to have been seen can still shift the
/// magnetization by more than its error, and their probability is known.
void check_reversals(const System& system, PointSummary& point) {
  Estimate& magnetization = point.estimates[kMagnetization];
  const double size = point.estimates[kAbsMagnetization].value;
  const double gain = 2 * std::abs(system.beta * system.field) * double(system.lattice.sites()) * size;
  const double probability = 1 / (1 + reproducible::exp(gain));
  const double expected = probability * double(point.total_draws);
  if (magnetization.reliable && expected < kLeastEvents && 2 * size * probability > magnetization.error / 4) {
    void_estimate(magnetization, point, "too-few-draws",
                  "it depends on reversals of all spins, which this field makes rare",
                  2 * kLeastEvents / expected);
  }
}

}  // namespace

void add_quantities(const Jackknife& jackknife, PointSummary& point) {
  const Json& parameters = point.parameters;
  const System system{
      Lattice::parse(parameters.at("size").get<std::string>(), parameters.at("boundary") == "periodic"),
      parameters.at("beta"), parameters.at("field")};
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
  check_reversals(system, point);

  const double effective_size =
      std::min(energy.diagnostics.value().ess_mean, order.diagnostics.value().ess_mean);
  for (size_t i = 0; i < functions.size(); ++i) {
    const auto [value, error] = jackknife.estimate(functions[i], effective_size);
    Estimate derived{kDerivedNames[i], value, error};
    inherit_doubt(derived, order, point);
    inherit_doubt(derived, energy, point);
    const bool spread_is_known = !std::isnan((i == 0 ? energy : order).error);
    if (!spread_is_known || (!derived.reliable && error == 0)) derived.error = kUndefined;
    point.estimates.push_back(derived);
  }

  if (const auto exact = exact_on_torus(system)) {
    point.estimates[kEnergy].exact = exact->energy;
    point.estimates[kSpecificHeat].exact = exact->specific_heat;
  }
}

}  // namespace ergodic::ising
