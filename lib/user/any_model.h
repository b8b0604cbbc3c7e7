#pragma once

#include <cmath>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "lib/random/random.h"
#include "lib/run/stretch.h"
#include "lib/user/archive.h"
#include "lib/user/parameters.h"
#include "lib/user/recorder.h"

// A user's model behind a few virtual functions. The loop over steps is compiled with the model, so a step costs no
// call.
namespace ergodic {

/// What a model's `finish` is given: the estimates at its parameter point.
struct Results {
  struct Estimate {
    double mean = 0;
    double error = 0;
  };

  std::map<std::string, Estimate> estimates;
  std::map<std::string, std::vector<double>> averages;
};

class AnyChain {
 public:
  /// Variable v of draw d goes to `draws[v * length + d]`.
  struct Output {
    double* draws = nullptr;
    i64 length = 0;
    i64 variables = 0;
    double* sums = nullptr;
    i64 averages = 0;
  };

  virtual ~AnyChain() = default;

  /// If the model throws, `step` is the one at which it did.
  virtual void walk(const Stretch& stretch, const Output& output, i64& step) = 0;

  virtual void keep(Archive& archive) = 0;
  virtual NameRecorder names() const = 0;
};

class AnyModel {
 public:
  struct Defaults {
    i64 thin = 1;
    i64 least_warmup = 0;
    i64 state_bytes = 0;
  };

  virtual ~AnyModel() = default;

  virtual std::unique_ptr<AnyModel> clone() const = 0;
  virtual Parameters parameters() = 0;
  virtual void prepare() = 0;
  virtual Defaults defaults() const = 0;
  virtual std::unique_ptr<AnyChain> start(Random random) const = 0;
  virtual void finish(const Results& results) const = 0;
};

template <class Model>
class ChainOf final : public AnyChain {
 public:
  ChainOf(const Model& model, Random random) : model_(model), random_(random), state_(model.start(random_)) {}

  void walk(const Stretch& stretch, const Output& output, i64& step) override {
    if constexpr (std::is_trivially_copyable_v<State> && sizeof(State) <= 64) {
      State state = state_;  // which can then stay in registers
      walk_with(state, stretch, output, step);
      state_ = state;
    } else {
      walk_with(state_, stretch, output, step);
    }
  }

  void keep(Archive& archive) override { archive(random_, state_); }

  NameRecorder names() const override {
    NameRecorder names;
    model_.observe(state_, names);
    return names;
  }

 private:
  using State = typename Model::State;

  ERGODIC_INLINE void walk_with(State& state, const Stretch& stretch, const Output output, i64& failed_step) {
    Random random = random_;
    i64 step = stretch.steps.first;
    const i64 thin = stretch.thin;
    const i64 last = stretch.steps.last;
    const bool is_warmup = stretch.is_warmup;
    try {
      for (i64 draw = 0, next_draw = stretch.first_draw(); step < last;) {
        ++step;
        take_step(state, random, is_warmup);
        if (step != next_draw) continue;
        Recorder record(output.draws + draw++, output.length, output.variables, is_warmup ? nullptr : output.sums,
                        output.averages);
        model_.observe(std::as_const(state), record);
        record.finish();
        next_draw += thin;
      }
    } catch (...) {
      failed_step = step;
      throw;
    }
    random_ = random;
  }

  ERGODIC_INLINE void take_step(State& state, Random& random, [[maybe_unused]] bool is_warmup) const {
    if constexpr (requires { model_.warm_up(state, random); }) {
      if (is_warmup) return model_.warm_up(state, random);
    }
    model_.step(state, random);
  }

  const Model& model_;
  Random random_;
  State state_;
};

template <class Model>
class ModelOf final : public AnyModel {
 public:
  explicit ModelOf(Model model = {}) : model_(std::move(model)) {}

  std::unique_ptr<AnyModel> clone() const override { return std::make_unique<ModelOf>(model_); }

  Parameters parameters() override {
    Parameters declare;
    if constexpr (requires { model_.parameters(declare); }) model_.parameters(declare);
    return declare;
  }

  void prepare() override {
    if constexpr (requires { model_.prepare(); }) model_.prepare();
  }

  Defaults defaults() const override {
    Defaults defaults;
    if constexpr (requires { model_.thin(); }) defaults.thin = i64(model_.thin());
    if constexpr (requires { model_.least_warmup(); }) defaults.least_warmup = i64(model_.least_warmup());
    if constexpr (requires { model_.state_bytes(); }) defaults.state_bytes = i64(model_.state_bytes());
    return defaults;
  }

  std::unique_ptr<AnyChain> start(Random random) const override {
    return std::make_unique<ChainOf<Model>>(model_, random);
  }

  void finish([[maybe_unused]] const Results& results) const override {
    if constexpr (requires { model_.finish(results); }) model_.finish(results);
  }

 private:
  Model model_;
};

}  // namespace ergodic
