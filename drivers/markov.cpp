#include <map>

#include "analysis/markov/output.h"
#include "drivers/commands.h"
#include "lib/core/text.h"
#include "lib/markov/simulation.h"
#include "lib/parallel/resources.h"
#include "lib/run/signals.h"

namespace ergodic {
namespace {

struct OutputFiles {
  void check_against(const std::string& input) const {
    std::error_code ignored;
    if (matrix && std::filesystem::equivalent(*matrix, input, ignored)) refuse("--write would replace the input");
  }

  /// False if one of them took the place of the summary.
  bool write(const markov::Answer& answer) const {
    if (matrix) write_output(*matrix, to_csv(answer.question.reverses ? answer.reversed_chain() : answer.chain));
    if (dot) write_output(*dot, to_dot(answer));
    return matrix != "-" && dot != "-";
  }

  std::optional<std::string> matrix;
  std::optional<std::string> dot;
};

markov::Simulation simulation_of(const markov::Answer& answer) {
  const markov::Question& question = answer.question;
  if (!question.start && answer.closed.size() > 1)
    refuse("--simulate: the chain has several closed classes, so it needs --start or --start-law");
  const auto start = question.start.value_or(std::vector(answer.chain.size(), 1 / double(answer.chain.size())));
  return {answer.chain, start, answer.limit_from(start), question.costs, question.targets};
}

void check_simulation(bool simulates, bool is_finite, const Plan& plan) {
  if (simulates && !is_finite) refuse("--simulate needs a finite chain; 'ergodic simulate' runs any other");
  if (!simulates && (plan.output || plan.draws || plan.target))
    refuse("--output, --draws and --target-error are for --simulate; --write writes the matrix");
}

}  // namespace

ExitStatus markov_command(World& world, Arguments arguments) {
  Options options(
      "Usage: ergodic markov FILE [OPTIONS]\n       ergodic markov --up EXPR --down EXPR\n\n"
      "Exact answers for a finite chain. The file is a transition matrix, a list of edges (from, to, probability)\n"
      "or a Matrix Market file; - is standard input. The options of a run are for --simulate.\n\n"
      "  ergodic markov weather.csv --start rain --steps 7 --target snow");
  std::vector<std::string> paths;
  markov::QuestionOptions asked;
  OutputFiles outputs;
  std::optional<std::string> up;
  std::optional<std::string> down;
  bool simulates = false;
  Request request;
  options.operands(paths);
  asked.declare(options);
  options.option({"write", "OUT.csv", "write the transition matrix; - is standard output"}, outputs.matrix,
                 parse_output_path);
  options.option({"dot", "OUT.dot", "write the graph for Graphviz; without a file, to standard output"}, outputs.dot,
                 replacing_only("digraph"));
  options.implies("-");
  options.option({"up", "EXPR", "in place of a file: a chain on n = 0, 1, 2, ... steps up with this probability"}, up,
                 as_text);
  options.option({"down", "EXPR", "and down with this one"}, down, as_text);
  options.flag("simulate", "run the chain too, and show its averages beside the exact ones", simulates);
  request.plan.declare(options);
  if (!parse_command(world, options, arguments, request.as_json)) return kDone;

  world.together([&] {
    if (paths.size() != (up || down ? 0 : 1) || up.has_value() != down.has_value())
      refuse("name one file with a matrix, or give --up and --down");
    check_simulation(simulates, !up, request.plan);
    std::ranges::copy(asked.paths(), std::back_inserter(paths));
    for (const auto& path : paths) outputs.check_against(path);
  });
  if (up) {
    world.on_root([&] { print(markov::BirthDeath(*up, *down), request.as_json); });
    return kDone;
  }

  reuse_freed_memory();
  choose_threads(world, request.plan.threads);
  std::map<std::string, TextFile> files;
  for (const auto& path : paths) files[path] = read_everywhere(world, path);
  markov::Question question;
  std::optional<markov::Simulation> simulation;
  world.together([&] {
    if (!world.is_root() && !simulates) return;
    question = asked.make(files[paths[0]], [&](const std::string& path) -> const TextFile& { return files[path]; });
    files.clear();
    const markov::Answer answer(question);
    if (simulates) simulation = simulation_of(answer);
    if (!world.is_root() || !outputs.write(answer)) return;
    if (!simulates) return print(answer, request.as_json);
    if (request.as_json) request.findings = to_json(answer);
    request.findings_text = '\n' + to_text(answer);
  });
  if (!simulation) return kDone;
  catch_stop_signals();
  request.settings = options.settings();
  request.settings[std::string(kContentsOf) + "the chain, its start or its costs"] = simulation->digest();
  return run_model(world, *simulation, request);
}

}  // namespace ergodic
