#include "analysis/ising_quantities.h"

#include <algorithm>
#include <cmath>

#include "analysis/ising_blind_spots.h"
#include "analysis/ising_exact.h"
#include "analysis/reliability.h"
#include "lib/ising/system.h"

namespace ergodic::ising {
namespace {

enum Place { kEnergy, kMagnetization, kAbsMagnetization, kSpecificHeat };

}  // namespace

void add_quantities(const Jackknife& jackknife, const ReadVariable& read, PointSummary& point) {
  const Json& parameters = point.parameters;
  const System system{Lattice::parse(parameters.at("size").get<std::string>(), parameters.at("boundary") == "periodic"),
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

  const auto read_order = [&] { return read(kAbsMagnetization); };
  check_blind_spots(system, read_order, point);

  if (const auto exact = exact_on_torus(system)) {
    point.estimates[kEnergy].exact = exact->energy;
    point.estimates[kSpecificHeat].exact = exact->specific_heat;
  }
}

}  // namespace ergodic::ising
