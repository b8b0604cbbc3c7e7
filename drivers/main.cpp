#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "drivers/commands.h"
#include "lib/core/simd.h"

namespace ergodic {
namespace {

struct Command {
  std::string_view name;
  std::string_view job;
  ExitStatus (*run)(World&, Arguments);
  bool samples;
};

constexpr std::array kCommands = {
    Command{"ising", "sample Ising lattices", ising_command, true},
    Command{"table", "conditional p-values for contingency tables", table_command, true},
    Command{"sample", "Metropolis-Hastings on a typed log density", sample_command, true},
    Command{"simulate", "any Markov chain, from a typed transition rule", simulate_command, true},
    Command{"markov", "exact answers for a finite chain", markov_command, false},
    Command{"analyze", "pooled estimates and diagnostics from stored draws", analyze_command, false},
    Command{"status", "progress of a run, live or stopped", status_command, false}};

ExitStatus without_command(const World& world, std::string_view first) {
  world.on_root([&] {
    if (first == "--version") return print(fmt::format("ergodic {} ({})\n", ERGODIC_VERSION, instruction_set()));
    std::string usage = "Usage: ergodic COMMAND [OPTIONS]\n\n";
    for (const Command& command : kCommands) usage += fmt::format("  {:<9} {}\n", command.name, command.job);
    usage += "\n'ergodic COMMAND --help' lists its options.";
    if (first == "--help" || first == "-h") return print(usage + '\n');
    refuse("{}\n\n{}", first.empty() ? "name a command" : fmt::format("unknown command '{}'", first), usage);
  });
  return kDone;
}

int dispatch(Arguments arguments) {
  const std::string first = arguments.empty() ? "" : arguments.front();
  const auto* command = std::ranges::find(kCommands, first, &Command::name);
  if (command == kCommands.end())
    return run_process(false, [&](World& world) { return without_command(world, first); });
  return run_process(command->samples, [&](World& world) { return command->run(world, arguments.subspan(1)); });
}

}  // namespace
}  // namespace ergodic

int main(int argc, char** argv) { return ergodic::dispatch(std::vector<std::string>(argv + 1, argv + argc)); }
