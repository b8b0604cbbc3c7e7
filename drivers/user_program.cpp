#include <fmt/format.h>

#include <ergodic/ergodic.h>

#include <filesystem>

#include "analysis/model_analysis.h"
#include "drivers/commands.h"
#include "lib/user/user_model.h"

namespace ergodic {
namespace {

Results results_of(const PointSummary& point) {
  Results results;
  for (const Estimate& estimate : point.estimates) results.estimates[estimate.name] = {estimate.value, estimate.error};
  for (const Average& average : point.averages) results.averages[average.name] = average.means;
  return results;
}

}  // namespace

int run_program(int argc, char** argv, std::unique_ptr<AnyModel> model) {
  const std::string program = std::filesystem::path(argv[0]).filename();
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  return run_process(true, [&](World& world) {
    Options options(fmt::format("Usage: {} [OPTIONS]", program));
    // The name of the model chooses the analysis, so it must not be one of ours.
    UserModel user(is_built_in(program) ? program + "-program" : program, std::move(model));
    Request request;
    world.together([&] {
      user.declare(options);
      request.plan.declare(options);
    });
    if (!parse_command(world, options, arguments, request.as_json)) return kDone;
    request.settings = options.settings();
    world.together([&] { user.prepare(request.settings); });
    request.use_summary = [&](const Summary& summary) {
      for (size_t point = 0; point < summary.points.size() && summary.finished; ++point)
        user.at(point).finish(results_of(summary.points[point]));
    };
    return run_model(world, user, request);
  });
}

}  // namespace ergodic
