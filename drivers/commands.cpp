#include "drivers/commands.h"

#include "analysis/json_summary.h"
#include "analysis/precision.h"
#include "analysis/table/output.h"
#include "analysis/text_summary.h"
#include "analysis/warmup.h"
#include "lib/core/simd.h"
#include "lib/run/runner.h"
#include "lib/run/signals.h"
#include "lib/table/table_model.h"

namespace ergodic {

int run_process(bool samples, const std::function<ExitStatus(World&)>& work) {
  // Before MPI starts, which takes a while: SIGUSR1 would kill the process.
  if (samples) catch_stop_signals();
  World world;
  try {
    world.together([&] {
      world.check_launcher();
      if (const char* cap = std::getenv("ERGODIC_SIMD"); cap != nullptr && *cap != '\0') cap_instruction_set(cap);
    });
    return work(world);
  } catch (const SharedError& error) {
    if (world.is_root()) remark("{}", error.message);
    return error.status;
  } catch (const std::exception& error) {
    remark("{}", error.what());
    world.abort(exit_status_of(error));
  }
}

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
  const Workers workers{setup.threads};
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
      const std::array<const RunData*, 1> runs = {outcome.data.get()};
      if (model.name() == table::kModelName) return print(table::summarize(runs), request.as_json);
      Summary summary = summarize(runs, {}, workers);
      summary.findings.update(request.findings);
      summary.findings_text += request.findings_text;
      print(summary, request.as_json);
      if (request.use_summary) request.use_summary(summary);
    } catch (const UsageError& error) {
      remark("the run is stored, but has no summary: {}", error.what());
    }
  });
  return finished ? kDone : kResumable;
}

}  // namespace ergodic
