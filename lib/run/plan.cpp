#include "lib/run/plan.h"

#include <algorithm>

#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic {
namespace {

auto count_or_auto(i64 least, i64 most) {
  return [=](std::string_view text) {
    return lower_case(text) == "auto" ? std::nullopt : std::optional(parse_count(text, least, most));
  };
}

Target parse_target(std::string_view text) {
  const auto parts = split(text, '=');
  if (parts.size() != 2 || parts[0].empty()) refuse("'{}' is not NAME=X, as in energy=1e-4", text);
  const double error = parse_finite(parts[1]);
  if (error <= 0) refuse("the error in '{}' must be above 0", text);
  return {std::string(parts[0]), error};
}

}  // namespace

void Plan::declare(Options& options) {
  options.setting({"chains", "N", "chains per parameter point (default 8)"}, chains, count_between(1, 1'000'000));
  options.option({"draws", "N", "draws kept per chain (default 10000)"}, draws, count_between(1, 1'000'000'000'000));
  options.setting({"thin", "N|auto", "steps per draw (default: from the model's parameters)"}, thin,
                  count_or_auto(1, 1'000'000'000'000));
  options.setting({"warmup", "N|auto", "steps discarded first (default: until the chains agree)"}, warmup,
                  count_or_auto(0, kMostSteps / 2));
  options.option({"seed", "N", "default: a fresh one, printed and stored"}, seed, parse_unsigned);
  options.option({"threads", "N", "per rank (default: OMP_NUM_THREADS, else this rank's cores)"}, threads,
                 count_between(1, 4096));
  options.option({"output", "FILE", "the run file; without it nothing is written"}, output, parse_path);
  options.flag("resume", "continue or extend the run file, or start it if it is missing", resume);
  options.flag("overwrite", "replace the run file", overwrite);
  options.instead_of("resume");
  options.option({"target-error", "NAME=X", "run until that standard error is at most X; --draws is then the cap"},
                 target, parse_target);
  options.option({"max-time", "T", "commit and stop after 90s, 20m or 4h, with exit status 75"}, max_time,
                 parse_duration);
  options.option({"checkpoint-every", "T", "default: 5 s, or longer so that it costs at most 1%"}, checkpoint_every,
                 parse_duration);
  options.allow_config();
}

i64 Plan::draw_limit() const {
  if (samples) return ceil_div(*samples, chains);
  return draws.value_or(target ? most_samples_for_target / chains : default_draws);
}

Json Plan::limits() const {
  Json limits = {{"draws", draws},
                 {"target-error", target ? Json{{"name", target->name}, {"error", target->error}} : Json()}};
  if (samples) limits["samples"] = *samples;
  return limits;
}

void Plan::inherit(u64 stored_seed, const Json& stored_limits) {
  seed = seed.value_or(stored_seed);
  if (draws || samples || target) return;
  samples = stored_limits.value("samples", Json()).get<std::optional<i64>>();
  draws = stored_limits.at("draws").get<std::optional<i64>>();
  if (const Json& stored = stored_limits.at("target-error"); !stored.is_null()) {
    target = Target{stored.at("name"), stored.at("error")};
  }
}

}  // namespace ergodic
