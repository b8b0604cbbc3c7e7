#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lib/density/variable.h"
#include "lib/expression/parser.h"
#include "lib/run/options.h"

namespace ergodic {

/// The options that `sample` and `simulate` share.
struct TypedOptions {
  void declare(Options& options);

  std::vector<Variable> variables() const;

  /// Names the first values of a program after the variables.
  expression::Scope scope() const;

  Json parameters() const;

  std::vector<std::string> vars;
  std::vector<std::string> integers;
  std::vector<std::string> lets;
  std::vector<std::string> observed;
};

/// Named results of a program.
struct Outputs {
  /// Later ones may use the names of earlier ones.
  void add_all(const std::vector<std::string>& definitions, expression::Scope scope, expression::Program& program);

  std::vector<std::string> names;
  std::vector<expression::Program::Value> values;
};

/// Joins the values of a repeated option, for the run's parameters. Spaces in them make no difference.
void add_parameter(Json& parameters, const char* name, const std::vector<std::string>& texts);

}  // namespace ergodic
