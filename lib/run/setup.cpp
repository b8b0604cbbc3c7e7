#include "lib/run/setup.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <random>
#include <utility>

#include "lib/core/error.h"
#include "lib/core/stopwatch.h"
#include "lib/parallel/resources.h"
#include "lib/run/signals.h"

namespace ergodic {
namespace {

/// Short enough to survive JSON readers that hold numbers as doubles.
u64 fresh_seed() {
  std::random_device device;
  return (u64{device()} << 32 | device()) >> 16;
}

std::string as_typed(const Json& value) {
  if (value.is_null()) return "auto";
  if (value.is_string()) return value;
  if (!value.is_array()) return value.dump();
  std::vector<std::string> items;
  for (const Json& item : value) items.push_back(as_typed(item));
  return fmt::format("{}", fmt::join(items, ","));
}

void check_resumable(const std::string& file, const RunInfo& stored, const std::string& model, const Plan& plan,
                     const Json& settings) {
  if (stored.model != model) refuse("cannot resume '{}': it is a run of '{}', not of '{}'", file, stored.model, model);
  const auto compare = [&](const std::string& name, const Json& was, const Json& is) {
    // Naming what `auto` came to is no change.
    const auto was_chosen = [&](const Json& choices) { return choices.contains(name) && choices[name] == is; };
    if (was == is || std::ranges::all_of(stored.choices, was_chosen)) return;
    if (name.starts_with(kContentsOf)) refuse("cannot resume '{}': the {} have changed", file, name);
    if (was.is_boolean() || is.is_boolean()) {
      refuse("cannot resume '{}': it was made with{} --{}", file, was.is_null() ? "out" : "", name);
    }
    refuse("cannot resume '{}': it was made with --{} {}, but this command has --{} {}", file, name, as_typed(was),
           name, as_typed(is));
  };
  for (const auto& [name, value] : settings.items()) compare(name, stored.settings.value(name, Json()), value);
  compare("seed", stored.seed, plan.seed.value_or(stored.seed));
}

/// Opens the output on rank 0. Returns what all ranks must know of the run that it holds, or else a fresh seed.
Json open_output(Setup& setup, const Json& settings) {
  const Plan& plan = setup.plan;
  if (!plan.output && (plan.resume || plan.overwrite || plan.checkpoint_every)) {
    refuse("--{} needs --output", plan.resume ? "resume" : plan.overwrite ? "overwrite" : "checkpoint-every");
  }
  if (plan.output) setup.writer = std::make_unique<RunWriter>(*plan.output);
  if (!plan.output || plan.overwrite || !setup.writer->file_exists()) return {{"seed", fresh_seed()}};
  if (!plan.resume) refuse("'{}' exists; use --resume to continue it, or --overwrite to replace it", *plan.output);

  setup.writer->open_to_resume();
  const RunInfo& stored = setup.writer->info;
  check_resumable(*plan.output, stored, setup.info.model, plan, settings);
  setup.progress = setup.writer->progress;
  return {{"seed", stored.seed},
          {"settings", stored.settings},
          {"limits", stored.limits},
          {"choices", stored.choices},
          {"has_state", std::ranges::any_of(setup.progress, [](const Progress& point) { return point.step > 0; })}};
}

/// By point, on every rank.
std::vector<Json> investigate_points(const World& world, const Model& model, u64 seed, int threads) {
  constexpr double kPatience = 0.25;  // a signal before that is left to the runner, which commits
  std::vector<Json> findings;
  const Stopwatch stopwatch;
  world.together([&] {
    findings.resize(model.points());
    std::vector<Job> jobs;
    for (size_t point = world.rank(); point < findings.size(); point += world.size()) {
      const auto work = [&, point](const Team& /*team*/) {
        if (caught_signal() != 0 && stopwatch.seconds() > kPatience)
          throw Stopped(fmt::format("stopped by {} before the run began", signal_name(caught_signal())));
        findings[point] = model.investigate({seed, i64(point)});
      };
      jobs.push_back({.work = work});
    }
    run_jobs(std::move(jobs), threads);
  });
  for (size_t point = 0; point < findings.size() && world.size() > 1; ++point) {
    std::string bytes;
    Json::to_cbor(findings[point], bytes);
    world.broadcast(bytes, int(point % world.size()));
    findings[point] = Json::from_cbor(bytes);
  }
  return findings;
}

}  // namespace

Setup::Setup(const World& world, const Model& model, Plan asked, const Json& settings)
    : model(model), plan(std::move(asked)), threads(choose_threads(world, plan.threads)) {
  info.model = model.name();
  std::string message;
  world.on_root([&] { message = open_output(*this, settings).dump(); });
  world.broadcast(message);
  const Json stored = Json::parse(message);
  plan.inherit(stored.at("seed"), stored.value("limits", plan.limits()));
  has_state = stored.value("has_state", false);

  info.seed = plan.seed.value();
  info.chains = plan.chains;
  info.variables = model.variables();
  info.settings = stored.value("settings", settings);
  info.limits = plan.limits();
  info.tallies = model.tallies();
  info.most_kept = model.most_kept();
  const bool is_new = !stored.contains("choices");
  const auto findings = is_new ? investigate_points(world, model, info.seed, threads) : std::vector<Json>();
  world.together([&] {
    for (size_t index = 0; index < model.points(); ++index) {
      PointContext context{{info.seed, i64(index)}, plan.chains, Json(), world.host().rank()};
      if (is_new) {
        context.findings = findings[index];
      } else {
        context.choices = stored["choices"].at(index);
      }
      add_point(context);
    }
  });
}

void Setup::add_point(const PointContext& context) {
  const size_t index = points.size();
  const Point& point = *points.emplace_back(model.make_point(context));
  Json choices = context.choices;
  if (choices.is_null()) {
    choices = point.choices();
    choices["thin"] = plan.thin.value_or(point.default_thin());
  }
  info.parameters.push_back(point.parameters());
  info.choices.push_back(std::move(choices));

  const bool has_progress = index < progress.size();
  if (!has_progress)
    progress.push_back({.warmup = point.needs_warmup() ? plan.warmup.value_or(Progress::kUndecided) : 0});
  // A stored run of default length keeps it, whatever the default is now.
  if (!has_progress || plan.draws || plan.samples || plan.target)
    progress[index].target_draws = std::max(point.draw_limit(plan.draw_limit()), progress[index].draws);
  if (progress[index].target_draws > Plan::kMostSteps / thin(index))
    refuse("--draws times --thin is too many steps; the limit is {:.1e}", double(Plan::kMostSteps));
}

}  // namespace ergodic
