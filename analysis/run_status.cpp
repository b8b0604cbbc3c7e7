#include "analysis/run_status.h"

#include <fmt/format.h>

#include "analysis/text_summary.h"

namespace ergodic {

Json RunStatus::json() const {
  const Progress& slowest = furthest_behind(run.progress);
  Json json = {{"model", run.info.model},
               {"seed", run.info.seed},
               {"chains", run.info.chains},
               {"draws", slowest.draws},
               {"target_draws", slowest.target_draws},
               {"finished", slowest.finished != 0},
               {"running", is_running}};
  for (size_t index = 0; index < run.info.points(); ++index) {
    const Progress& point = run.progress[index];
    json["points"].push_back({{"parameters", run.info.parameters[index]},
                              {"step", point.step},
                              {"warmup", point.warmup == Progress::kUndecided ? Json() : Json(point.warmup)},
                              {"draws", point.draws},
                              {"target_draws", point.target_draws},
                              {"finished", point.finished != 0}});
  }
  return json;
}

std::string RunStatus::text() const {
  const char* state = is_running ? "running" : "stopped; --resume continues it";
  if (furthest_behind(run.progress).finished != 0) state = "finished";
  std::string text = fmt::format("{}, seed {}, chains {}: {}\n", run.info.model, run.info.seed, run.info.chains, state);
  for (size_t index = 0; index < run.info.points(); ++index) {
    const Progress& point = run.progress[index];
    text += fmt::format("  {}: {} of {} draws{}\n", describe_parameters(run.info.parameters[index]), point.draws,
                        point.target_draws, point.draws == 0 ? fmt::format(", at step {}", point.step) : "");
  }
  return text;
}

}  // namespace ergodic
