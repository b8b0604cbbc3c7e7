#include "analysis/answers.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include <fnmatch.h>

#include "analysis/jackknife.h"
#include "analysis/reliability.h"
#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/expression/parser.h"

namespace ergodic {
namespace {

using expression::Program;

/// An expression in which the name of a variable stands for its mean.
struct Formula {
  Formula(const std::string& text, const std::vector<std::string>& names)
      : definition(expression::Definition::parse("--derive", text, true)) {
    if (std::ranges::count(names, definition.name) > 0)
      refuse("--derive: there is already a variable '{}'", definition.name);
    expression::Scope scope;
    scope.other_names = names;
    scope.find_other = [&](std::string_view name) -> std::optional<Program::Value> {
      const auto variable = size_t(std::ranges::find(names, name) - names.begin());
      if (variable == names.size()) return std::nullopt;
      if (std::ranges::count(variables, variable) == 0) variables.push_back(variable);
      if (variables.size() > kMostVariables)
        refuse("--derive: an expression may use at most {} variables", kMostVariables);
      return Program::Value(std::ranges::find(variables, variable) - variables.begin());
    };
    result = compile(definition, scope, program);
    if (variables.empty()) refuse("--derive: '{}' uses no variable", text);
  }

  static constexpr size_t kMostVariables = 1000;

  expression::Definition definition;
  Program program{kMostVariables};
  Program::Value result = 0;
  std::vector<size_t> variables;
};

/// NAME >= X or NAME <= X.
struct Event {
  Event(std::string_view text, const std::vector<std::string>& names) {
    const size_t sign = text.find_last_of("<>");
    if (sign == std::string_view::npos || !text.substr(sign + 1).starts_with('=')) {
      refuse("--p-value: '{}' is not 'NAME >= X' or 'NAME <= X'", text);
    }
    variable = std::ranges::find(names, trim(text.substr(0, sign))) - names.begin();
    if (variable == names.size())
      refuse("--p-value: '{}' is not one of {}", trim(text.substr(0, sign)), format_list(names));
    is_upper = text[sign] == '>';
    observed = parse_finite(text.substr(sign + 2));
  }

  size_t variable = 0;
  bool is_upper = true;
  double observed = 0;
};

Estimate estimate_of(const Formula& formula, PointSummary& point) {
  const auto& names = point.pool.info().variables;
  Jackknife jackknife;
  double effective_size = HUGE_VAL;
  std::vector<Estimate> bases;
  for (const size_t variable : formula.variables) {
    const Estimate& basis = bases.emplace_back(*point.find(names[variable]));
    jackknife.add_variable(point.pool.read(variable), basis.value);
    effective_size = std::fmin(effective_size, basis.diagnostics.value().ess_mean);
  }
  auto registers = formula.program.make_registers();
  const auto function = [&](std::span<const Moments> moments) {
    for (size_t i = 0; i < moments.size(); ++i) registers.numbers[i] = moments[i].raw(1);
    formula.program.run(registers, nullptr);
    return registers[formula.result];
  };
  const auto [value, error] = jackknife.estimate(function, effective_size);
  Estimate estimate{formula.definition.name, value, error};
  for (const Estimate& basis : bases) inherit_doubt(estimate, basis, point);
  if (estimate.reliable && !std::isfinite(value + error)) {
    estimate.reliable = false;
    point.warnings.push_back({"non-finite", estimate.name, "the expression is not finite at the means, or near them"});
  }
  // The jackknife sees the function only very near the means. It must be nearly straight over their errors too.
  for (size_t i = 0; i < bases.size() && estimate.reliable; ++i) {
    const auto at = [&](double errors) {
      for (size_t j = 0; j < bases.size(); ++j)
        registers.numbers[j] = bases[j].value + (i == j ? errors * bases[j].error : 0);
      formula.program.run(registers, nullptr);
      return registers[formula.result];
    };
    const double rise = std::max(std::abs(at(2) - at(-2)) / 4, error);
    if (std::abs(at(2) + at(-2) - 2 * at(0)) <= 2 * rise + 1e-12 * std::abs(value)) continue;
    void_estimate(estimate, point, "too-few-draws", fmt::format("it is too curved over the error of {}", bases[i].name),
                  10);
  }
  return estimate;
}

PValue p_value_of(const Event& event, const std::string& label, PointSummary& point) {
  const Estimate basis = *point.find(point.pool.info().variables[event.variable]);
  auto groups = point.pool.read(event.variable);
  double extreme = 0;
  for (Draws& group : groups) {
    for (double& value : group.values)
      extreme += value = double(event.is_upper ? value >= event.observed : value <= event.observed);
  }
  const auto draws = double(point.total_draws);
  const Diagnostics& figures = basis.diagnostics.value();
  PValue p =
      PValue::from_chains(extreme, draws, effective_size_of(groups), std::fmin(figures.ess_bulk, figures.ess_tail));
  // A heavy tail does no harm to a count.
  const auto fault = std::ranges::find_if(point.warnings, [&](const Warning& warning) {
    return warning.variable == basis.name && warning.code != "heavy-tails" && warning.code != "ess-capped";
  });
  p.reliable = fault == point.warnings.end();
  if (!p.reliable) point.warnings.push_back({fault->code, label, fault->message, fault->draws_needed, basis.name});
  return p;
}

}  // namespace

std::vector<bool> selected_variables(const RunInfo& run, const Questions& questions) {
  std::vector<bool> selected(run.variables.size(), questions.select.empty());
  for (const std::string& list : questions.select) {
    // Commas separate names, except between brackets.
    std::string items = list;
    int depth = 0;
    std::ranges::replace_if(
        items, [&](char letter) { return (depth += int(letter == '[') - int(letter == ']')) == 0 && letter == ','; },
        '\n');
    for (const auto item : split(items, '\n')) {
      const std::string pattern = boost::replace_all_copy(std::string(item), "[", "\\[");
      bool matches_any = false;
      for (size_t i = 0; i < selected.size(); ++i) {
        const std::string& name = run.variables[i];
        if (name.substr(0, name.find('[')) == item || fnmatch(pattern.c_str(), name.c_str(), 0) == 0)
          selected[i] = matches_any = true;
      }
      if (!matches_any) refuse("--select: '{}' is not one of {}", item, format_list(run.variables));
    }
  }
  return selected;
}

std::vector<bool> used_variables(const RunInfo& run, const Questions& questions) {
  std::vector<bool> used(run.variables.size());
  for (const std::string& text : questions.derive) {
    const Formula formula(text, run.variables);
    for (const size_t variable : formula.variables) used[variable] = true;
  }
  for (const std::string& text : questions.p_values) used[Event(text, run.variables).variable] = true;
  return used;
}

void add_answers(const Questions& questions, PointSummary& point) {
  const auto& names = point.pool.info().variables;
  for (const std::string& text : questions.derive) {
    const Formula formula(text, names);
    if (point.find(formula.definition.name) != nullptr)
      refuse("--derive: '{}' is defined twice", formula.definition.name);
    point.estimates.push_back(estimate_of(formula, point));
  }
  for (const std::string& text : questions.p_values)
    point.p_values.emplace_back(text, p_value_of({text, names}, text, point));
}

}  // namespace ergodic
