#include "lib/density/typed_rule.h"

#include <algorithm>
#include <cmath>

#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic {
namespace {

using expression::Program;

struct RuleModel {
  struct State {
    void fields(Archive& keep) { keep(registers.numbers); }

    Program::Registers registers;
  };

  State start(Random& random) const {
    State state{rule.program.make_registers()};
    for (size_t i = 0; i < rule.variables.size(); ++i) state.registers.numbers[i] = start_of(rule.variables[i], random);
    return state;
  }

  void step(State& state, Random& random) const {
    rule.step(state.registers, random);
    for (const size_t i : rule.assigned) {
      const Variable& variable = rule.variables[i];
      const double value = state.registers.numbers[i];
      if (!(std::isfinite(value) && variable.low <= value && value <= variable.high) ||
          (variable.is_integer && value != std::floor(value))) {
        complain(variable, value);
      }
    }
  }

  [[noreturn]] static void complain(const Variable& variable, double value) {
    if (std::isinf(value)) fail("the chain has diverged: {} is infinite", variable.name);
    if (std::isnan(value))
      fail("{} is NaN; the chain has diverged, or a function got an argument outside its range", variable.name);
    refuse("{} is {}, which its bounds or --integer rule out", variable.name, value);
  }

  void observe(const State& state, auto& record) const {
    for (size_t i = 0; i < rule.outputs.names.size(); ++i)
      record(rule.outputs.names[i], state.registers.numbers[rule.outputs.values[i]]);
  }

  TypedRule rule;
};

}  // namespace

double start_of(const Variable& variable, Random& random) {
  if (variable.start) return *variable.start;
  const bool has_range = std::isfinite(variable.high - variable.low);
  double value =
      has_range ? random.uniform(variable.low, variable.high) : std::clamp(0.0, variable.low + 1, variable.high - 1);
  if (variable.is_integer) value = std::clamp(std::round(value), std::ceil(variable.low), std::floor(variable.high));
  return value;
}

void RuleOptions::declare(Options& options) {
  TypedOptions::declare(options);
  options.list({"step", "'NAME = EXPR'", "an assignment; a step makes them all, in order"}, steps);
  options.setting({"drift", "EXPR", "look for E[V(next) | x] <= a V(x) + b, with this for V"}, drift, as_text);
}

TypedRule RuleOptions::make_rule() const {
  if (steps.empty()) refuse("give the transition rule with --step");
  TypedRule rule{variables()};
  expression::Scope names = scope();
  names.allows_random = true;
  std::vector<bool> is_assigned(rule.variables.size());
  for (const std::string& text : steps) {
    const auto definition = expression::Definition::parse("--step", text);
    const auto variable = std::ranges::find(rule.variables, definition.name, &Variable::name);
    if (variable == rule.variables.end())
      refuse("--step: unknown name '{}', at position 1; declare it with --var", definition.name);
    Program::Value value = compile(definition, names, rule.program);
    // A copy, since the variable that it names may be overwritten first.
    if (value < rule.variables.size()) value = rule.program.apply("*", {value, rule.program.constant(1)});
    names.values[definition.name] = value;
    is_assigned[variable - rule.variables.begin()] = true;
  }
  for (size_t i = 0; i < rule.variables.size(); ++i) {
    if (!is_assigned[i]) continue;
    const std::string& name = rule.variables[i].name;
    rule.assigned.push_back(i);
    rule.moves.emplace_back(i, names.values[name]);
    rule.outputs.names.push_back(name);
    rule.outputs.values.push_back(names.values[name]);
  }
  rule.outputs.add_all(observed, names, rule.program);
  return rule;
}

std::unique_ptr<AnyModel> RuleOptions::make_model(Json& parameters) const {
  parameters = TypedOptions::parameters();
  add_parameter(parameters, "step", steps);
  return std::make_unique<ModelOf<RuleModel>>(RuleModel{make_rule()});
}

}  // namespace ergodic
