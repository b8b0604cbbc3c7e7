#include "lib/density/typed_density.h"

#include <algorithm>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/density/kernel.h"
#include "lib/io/csv_columns.h"
#include "lib/io/digest.h"

namespace ergodic {
namespace {

using expression::Program;

struct TypedDensity {
  struct State {
    void fields(Archive& keep) { keep(walker); }

    Walker walker;
    Program::Registers of_density;
    mutable Program::Registers of_outputs;
  };

  auto as_function(State& state) const {
    return [&](std::span<const double> values) {
      std::ranges::copy(values, state.of_density.numbers.begin());
      density.run(state.of_density, nullptr);
      return state.of_density[result];
    };
  }

  i64 least_warmup() const { return kernel.least_warmup(); }
  i64 thin() const { return kernel.thin(); }

  State start(Random& random) const {
    State state{{}, density.make_registers(), observer.make_registers()};
    state.walker = kernel.start(as_function(state), random);
    return state;
  }

  void warm_up(State& state, Random& random) const { kernel.step(state.walker, as_function(state), random, true); }
  void step(State& state, Random& random) const { kernel.step(state.walker, as_function(state), random, false); }

  void observe(const State& state, auto& record) const {
    std::ranges::copy(state.walker.values, state.of_outputs.numbers.begin());
    observer.run(state.of_outputs, nullptr);
    for (size_t i = 0; i < outputs.names.size(); ++i) record(outputs.names[i], state.of_outputs[outputs.values[i]]);
    record.average("acceptance_rate", state.walker.acceptance);
  }

  Kernel kernel;
  Program density{kernel.variables().size()};
  Program observer{kernel.variables().size()};
  Program::Value result = 0;
  Outputs outputs{};
};

/// Returns the sum over the rows, and in `digest` that of the columns that it uses.
Program::Value add_likelihood(const std::string& text, const TextFile& file, expression::Scope scope, Program& program,
                              std::string& digest) {
  const CsvColumns data(file);
  for (const std::string& name : data.names) {
    if (scope.values.contains(name) || scope.definitions.contains(name))
      refuse("'{}' has a column '{}', which is also the name of a variable", file.name, name);
  }
  std::map<size_t, Program::Value> used;
  digest = std::to_string(data.rows());
  scope.other_names = data.names;
  scope.find_other = [&](std::string_view name) -> std::optional<Program::Value> {
    const auto column = data.find(name);
    if (!column) return std::nullopt;
    if (!used.contains(*column)) {
      const auto& numbers = data.finite_numbers(*column);
      used[*column] = program.column(numbers);
      digest = digest_of(digest + digest_of(numbers));
    }
    return used[*column];
  };
  return program.sum_over_rows(compile("--log-likelihood", text, scope, program), data.rows());
}

}  // namespace

void DensityOptions::declare(Options& options) {
  TypedOptions::declare(options);
  options.setting({"log-density", "EXPR", "up to a constant; with --data, the log prior"}, log_density, as_text);
  options.option({"data", "FILE", "a table whose columns are names in --log-likelihood"}, data_path, parse_path);
  options.setting({"log-likelihood", "EXPR", "summed over the rows of --data"}, log_likelihood, as_text);
  options.setting({"kernel", "NAME", "adaptive (default), random-walk, independence or slice"}, kernel,
                  one_of({"adaptive", "random-walk", "independence", "slice"}));
}

std::unique_ptr<AnyModel> DensityOptions::make_model(const std::optional<TextFile>& data, Json& settings,
                                                     Json& parameters) const {
  if (vars.empty()) refuse("declare the variables with --var");
  if (data.has_value() == log_likelihood.empty()) refuse("--data and --log-likelihood need each other");
  if (log_density.empty() && !data) refuse("give --log-density, or --data and --log-likelihood");
  TypedDensity model{Kernel(kernel, variables())};
  const expression::Scope names = scope();
  parameters = TypedOptions::parameters();
  add_parameter(parameters, "log-density", {log_density});
  add_parameter(parameters, "log-likelihood", {log_likelihood});

  Program& program = model.density;
  model.result = compile("--log-density", log_density.empty() ? std::string("0") : log_density, names, program);
  if (data) {
    std::string digest;
    const Program::Value posterior =
        program.apply("+", {model.result, add_likelihood(log_likelihood, *data, names, program, digest)});
    // Where the prior is 0 the likelihood need not be defined.
    const Program::Value never = program.constant(-Variable::kUnbounded);
    model.result = program.apply("if", {program.apply("==", {model.result, never}), never, posterior});
    parameters["data"] = settings[fmt::format("{}--data", kContentsOf)] = digest;
  }
  for (const Variable& variable : model.kernel.variables()) {
    model.outputs.names.push_back(variable.name);
    model.outputs.values.push_back(names.values.at(variable.name));
  }
  model.outputs.add_all(observed, names, model.observer);
  return std::make_unique<ModelOf<TypedDensity>>(std::move(model));
}

}  // namespace ergodic
