#include "drivers/commands.h"

#include <cstdio>
#include <cstring>

#include "analysis/json_summary.h"
#include "analysis/precision.h"
#include "analysis/text_summary.h"
#include "analysis/warmup.h"
#include "lib/run/runner.h"
#include "lib/run/signals.h"

namespace ergodic {

bool parse_command(const World& world, Options& options, Arguments arguments, bool& as_json) {
  options.flag("json", "print one JSON object in place of the text", as_json);
  bool goes_on = false;
  world.together([&] { goes_on = options.parse(arguments); });
  if (!goes_on) world.on_root([&] { print(options.help()); });
  return goes_on;
}

ExitStatus run_command(World& world, Options& options, Arguments arguments, const Model& model) {
  Plan plan;
  bool as_json = false;
  plan.declare(options);
  if (!parse_command(world, options, arguments, as_json)) return kDone;

  Setup setup(world, model, plan, options.settings());
  std::optional<PrecisionRule> precision;
  world.together([&] {
    if (setup.plan.target) precision.emplace(*setup.plan.target, setup.info);
  });
  const Outcome outcome = run(world, std::move(setup), BatchMeansWarmup(), precision ? &*precision : nullptr);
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
      print(summarize(std::array<const RunData*, 1>{outcome.data.get()}), as_json);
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

void print(const Json& json) { print(json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n'); }

void print(const Summary& summary, bool as_json) { as_json ? print(to_json(summary)) : print(to_text(summary)); }

}  // namespace ergodic
