#include "drivers/commands.h"

#include <cstdio>
#include <cstring>

#include "analysis/json_summary.h"
#include "analysis/precision.h"
#include "analysis/table/output.h"
#include "analysis/text_summary.h"
#include "analysis/warmup.h"
#include "lib/run/runner.h"
#include "lib/run/signals.h"
#include "lib/table/table_model.h"

namespace ergodic {

bool parse_command(const World& world, Options& options, Arguments arguments, bool& as_json) {
  options.flag("json", "print one JSON object in place of the text", as_json);
  bool goes_on = false;
  world.together([&] { goes_on = options.parse(arguments); });
  if (!goes_on) world.on_root([&] { print(options.help()); });
  return goes_on;
}

TextFile read_everywhere(const World& world, const std::string& path) {
  TextFile file;
  world.on_root([&] { file = read_text(path); });
  world.broadcast(file.name);
  world.broadcast(file.text);
  return file;
}

ExitStatus run_command(World& world, Options& options, Arguments arguments, const Model& model) {
  Request request;
  request.plan.declare(options);
  if (!parse_command(world, options, arguments, request.as_json)) return kDone;
  request.settings = options.settings();
  return run_model(world, model, request);
}

ExitStatus run_model(World& world, const Model& model, const Request& request) {
  const Plan& plan = request.plan;
  Setup setup(world, model, plan, request.settings);
  std::unique_ptr<StopRule> stop;
  world.together([&] {
    if (setup.plan.target) stop = make_precision_rule(*setup.plan.target, setup.info);
  });
  const Outcome outcome = run(world, std::move(setup), BatchMeansWarmup(), stop.get());
  release_stop_signals();

  const bool finished = outcome.stopped_by.empty();
  world.on_root([&] {
    if (!finished) {
      remark("stopped by {}; {}", outcome.stopped_by,
             plan.output ? "the draws are committed, and --resume continues the run"
                         : "without --output it cannot be resumed");
    }
    // After a signal time may be short, and the file can be analysed later.
    if (outcome.was_signalled && plan.output) return;
    try {
      print_result(std::array<const RunData*, 1>{outcome.data.get()}, request.as_json);
    } catch (const UsageError& error) {
      remark("the run is stored, but has no summary: {}", error.what());
    }
  });
  return finished ? kDone : kResumable;
}

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail("cannot write the result: {}", std::strerror(errno));
  }
}

void print(const Json& json) { print(dumped(json, 1) + '\n'); }

void print_result(std::span<const RunData* const> runs, bool as_json) {
  const auto show = [&](const auto& result) { as_json ? print(to_json(result)) : print(to_text(result)); };
  runs.front()->info.model == table::kModelName ? show(table::summarize(runs)) : show(summarize(runs));
}

}  // namespace ergodic
