#pragma once

#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "lib/density/kernel.h"
#include "lib/user/parameters.h"

// Models that are made from smaller ones. Whatever else the smaller one has, such as `finish`, is inherited.
namespace ergodic {

/// Samples a log density with the kernels of `ergodic sample`. Density has `std::vector<Variable> variables() const`
/// and `double log_density(std::span<const double>) const`, and may have `observe(values, record)` for more than the
/// variables.
template <class Density>
struct Metropolis : Density {
  static_assert(
      requires(const Density& density) { std::vector<Variable>(density.variables()); },
      "ergodic: the density needs std::vector<ergodic::Variable> variables() const");
  static_assert(
      requires(const Density& density, std::span<const double> x) { double(density.log_density(x)); },
      "ergodic: the density needs double log_density(std::span<const double>) const");

  using State = Walker;

  void parameters(Parameters& declare) {
    if constexpr (requires(Density & density) { density.parameters(declare); }) Density::parameters(declare);
    declare("kernel", kernel_name, "adaptive, random-walk, independence or slice", Parameters::kMethod);
  }

  void prepare() {
    if constexpr (requires(Density & density) { density.prepare(); }) Density::prepare();
    kernel = Kernel(kernel_name, Density::variables());
  }

  i64 least_warmup() const { return kernel.least_warmup(); }
  i64 thin() const { return kernel.thin(); }

  State start(Random& random) const { return kernel.start(as_function(), random); }
  void warm_up(State& state, Random& random) const { kernel.step(state, as_function(), random, true); }
  void step(State& state, Random& random) const { kernel.step(state, as_function(), random, false); }

  void observe(const State& state, auto& record) const {
    const std::span<const double> values = state.values;
    for (size_t i = 0; i < values.size(); ++i) record(kernel.variables()[i].name, values[i]);
    if constexpr (requires(const Density& density) { density.observe(values, record); })
      Density::observe(values, record);
    record.average("acceptance_rate", state.acceptance);
  }

  std::string kernel_name = "adaptive";
  Kernel kernel;

 private:
  auto as_function() const {
    return [this](std::span<const double> values) { return Density::log_density(values); };
  }
};

/// Metropolis-Hastings with a model's own proposal. In place of `step`, Proposer has `double log_density(const State&)`
/// and `double propose(State&, Random&)`, which changes the state and returns log q(old | new) - log q(new | old).
template <class Proposer>
struct Hastings : Proposer {
  using Inner = typename Proposer::State;

  static_assert(
      requires(const Proposer& model, const Inner& state) { double(model.log_density(state)); },
      "ergodic: the model needs double log_density(const State&) const");
  static_assert(
      requires(const Proposer& model, Inner& state, Random& random) { double(model.propose(state, random)); },
      "ergodic: the model needs double propose(State&, ergodic::Random&) const");

  struct State {
    void fields(auto& keep) { keep(current, log_density, has_moved); }

    Inner current;
    Inner proposal;
    double log_density = 0;
    bool has_moved = false;
  };

  State start(Random& random) const {
    const Inner first = Proposer::start(random);
    return {first, first, checked(Proposer::log_density(first))};
  }

  void step(State& state, Random& random) const {
    state.proposal = state.current;
    const double correction = Proposer::propose(state.proposal, random);
    const double proposed = checked(Proposer::log_density(std::as_const(state.proposal)));
    state.has_moved = std::isinf(state.log_density) || random.accepts(proposed - state.log_density + correction);
    if (!state.has_moved) return;
    std::swap(state.current, state.proposal);
    state.log_density = proposed;
  }

  void observe(const State& state, auto& record) const {
    Proposer::observe(state.current, record);
    record.average("acceptance_rate", state.has_moved);
  }

 private:
  static double checked(double log_density) {
    if (!(log_density < HUGE_VAL)) throw std::domain_error("the log density is NaN or +inf");
    return log_density;
  }
};

}  // namespace ergodic
