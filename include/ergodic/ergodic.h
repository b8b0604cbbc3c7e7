#pragma once

// Runs your own Markov chain with ranks, threads, checkpoints and error bars; docs/cpp.md is the manual.
//
//   struct Model {
//     struct State { ... };
//     State start(ergodic::Random& random) const;
//     void step(State& state, ergodic::Random& random) const;
//     void observe(const State& state, auto& record) const;
//   };
//   int main(int argc, char** argv) { return ergodic::main<Model>(argc, argv); }

#include <cmath>
#include <memory>

#include "lib/density/metropolis.h"
#include "lib/user/any_model.h"

namespace ergodic {

/// Returns the exit status.
int run_program(int argc, char** argv, std::unique_ptr<AnyModel> model);

template <class Model>
int main(int argc, char** argv, Model model = {}) {
  constexpr bool kHasState = requires { typename Model::State; };
  static_assert(kHasState, "ergodic: the model needs a type State");
  if constexpr (kHasState) {
    using State = typename Model::State;
    constexpr bool kStarts = requires(const Model& m, Random& random) { State(m.start(random)); };
    constexpr bool kSteps = requires(const Model& m, State& state, Random& random) { m.step(state, random); };
    constexpr bool kObserves = requires(const Model& m, const State& state, Recorder& record, NameRecorder& names) {
      m.observe(state, record);
      m.observe(state, names);
    };
    static_assert(kStarts, "ergodic: the model needs State start(ergodic::Random&) const");
    static_assert(kSteps, "ergodic: the model needs void step(State&, ergodic::Random&) const");
    static_assert(kObserves, "ergodic: the model needs void observe(const State&, auto& record) const");
    if constexpr (kStarts && kSteps && kObserves)
      return run_program(argc, argv, std::make_unique<ModelOf<Model>>(std::move(model)));
  }
  return 1;
}

}  // namespace ergodic
