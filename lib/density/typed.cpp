#include "lib/density/typed.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic {

void TypedOptions::declare(Options& options) {
  options.list({"var", "NAME[=START][:LOW:HIGH]", "a variable; repeat it for each. A bound may be inf"}, vars);
  options.list({"integer", "NAME", "a variable that takes whole numbers"}, integers);
  options.list({"let", "'NAME = EXPR'", "a name for a constant, or for a part of the expressions"}, lets);
  options.list({"observe", "'NAME = EXPR'", "a quantity to record beside the variables"}, observed);
}

std::vector<Variable> TypedOptions::variables() const {
  constexpr size_t kMostDeclared = 10'000;
  if (vars.size() > kMostDeclared) refuse("--var is given {} times; the limit is {}", vars.size(), kMostDeclared);
  std::vector<Variable> all;
  for (const std::string& text : vars) {
    const Variable variable = Variable::parse(text);
    if (std::ranges::count(all, variable.name, &Variable::name) > 0)
      refuse("--var: '{}' is given twice", variable.name);
    all.push_back(variable);
  }
  for (const std::string& names : integers) {
    for (const auto name : split(names, ',')) {
      const auto found = std::ranges::find(all, name, &Variable::name);
      if (found == all.end()) refuse("--integer: no --var is named '{}'", name);
      found->is_integer = true;
    }
  }
  std::ranges::for_each(all, &Variable::check);
  return all;
}

expression::Scope TypedOptions::scope() const {
  expression::Scope scope;
  for (const Variable& variable : variables()) scope.values.emplace(variable.name, scope.values.size());
  scope.define_all(lets);
  return scope;
}

Json TypedOptions::parameters() const {
  Json parameters = Json::object();
  add_parameter(parameters, "var", vars);
  add_parameter(parameters, "integer", integers);
  add_parameter(parameters, "let", lets);
  add_parameter(parameters, "observe", observed);
  return parameters;
}

void Outputs::add_all(const std::vector<std::string>& definitions, expression::Scope scope,
                      expression::Program& program) {
  for (const std::string& text : definitions) {
    const auto definition = expression::Definition::parse("--observe", text, true);
    names.push_back(definition.name);
    values.push_back(compile(definition, scope, program));
    scope.values.emplace(definition.name, values.back());
  }
}

void add_parameter(Json& parameters, const char* name, const std::vector<std::string>& texts) {
  std::string joined = fmt::format("{}", fmt::join(texts, ";"));
  std::erase(joined, ' ');
  if (!joined.empty()) parameters[name] = joined;
}

}  // namespace ergodic
