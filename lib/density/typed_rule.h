#pragma once

#include "lib/density/typed.h"
#include "lib/user/any_model.h"

namespace ergodic {

/// A transition rule: assignments that are made in order.
struct TypedRule {
  /// Runs it on the first registers, and leaves the next state there.
  void step(expression::Program::Registers& registers, Random& random) const {
    program.run(registers, &random);
    for (const auto& [to, from] : moves) registers[to] = registers[from];
  }

  std::vector<Variable> variables;
  expression::Program program{variables.size()};
  std::vector<std::pair<expression::Program::Value, expression::Program::Value>> moves{};
  std::vector<size_t> assigned{};  ///< the variables that change
  Outputs outputs{};               ///< as the step leaves them
};

/// The model of `ergodic simulate`.
struct RuleOptions : TypedOptions {
  void declare(Options& options);

  TypedRule make_rule() const;
  std::unique_ptr<AnyModel> make_model(Json& parameters) const;

  std::vector<std::string> steps;
  std::string drift;
};

/// Where a chain of this rule starts.
double start_of(const Variable& variable, Random& random);

}  // namespace ergodic
