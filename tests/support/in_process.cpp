#include "tests/support/in_process.h"

#include <fmt/format.h>

#include "analysis/precision.h"
#include "analysis/warmup.h"
#include "lib/core/text.h"
#include "lib/ising/ising_model.h"
#include "lib/run/runner.h"

namespace ergodic::testing {

std::string options_of(const ising::System& system) {
  return fmt::format("--size {} --boundary {} --beta {} --field {}", system.lattice.name(),
                     system.lattice.periodic ? "periodic" : "free", system.beta, system.field);
}

std::unique_ptr<RunData> run_ising(const std::string& options, const std::string& packing) {
  Options declared("");
  ising::IsingModel model;
  Plan plan;
  model.declare(declared);
  plan.declare(declared);
  const auto words = split(options, ' ');
  declared.parse(std::vector<std::string>(words.begin(), words.end()));
  plan.threads = 1;

  World world;
  Setup setup(world, model, plan, declared.settings());
  if (!packing.empty()) {
    Json& choices = setup.info.choices[0];
    choices["packing"] = packing;
    setup.points[0] = model.make_point({{setup.info.seed, 0}, plan.chains, choices});
  }
  const auto stop = plan.target ? make_precision_rule(*plan.target, setup.info) : nullptr;
  return run(world, std::move(setup), BatchMeansWarmup(), stop.get()).data;
}

}  // namespace ergodic::testing
