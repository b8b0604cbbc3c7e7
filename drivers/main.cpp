#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "drivers/commands.h"
#include "lib/core/simd.h"
#include "lib/run/signals.h"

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
  // Before MPI starts, which takes a while: SIGUSR1 would kill the process.
  if (command != kCommands.end() && command->samples) catch_stop_signals();
  World world;
  try {
    world.together([&] {
      world.check_launcher();
      if (const char* cap = std::getenv("ERGODIC_SIMD"); cap != nullptr && *cap != '\0') cap_instruction_set(cap);
    });
    return command == kCommands.end() ? without_command(world, first) : command->run(world, arguments.subspan(1));
  } catch (const SharedError& error) {
    if (world.is_root()) remark("{}", error.message);
    return error.status;
  } catch (const std::exception& error) {
    remark("{}", error.what());
    world.abort(exit_status_of(error));
  }
}

}  // namespace
}  // namespace ergodic

int main(int argc, char** argv) { return ergodic::dispatch(std::vector<std::string>(argv + 1, argv + argc)); }
