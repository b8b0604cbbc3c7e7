#include "drivers/commands.h"
#include "lib/density/typed_density.h"
#include "lib/user/user_model.h"

namespace ergodic {

ExitStatus sample_command(World& world, Arguments arguments) {
  Options options(
      "Usage: ergodic sample --var NAME... --log-density EXPR [OPTIONS]\n\n"
      "Samples a density that is known up to a constant, or a Bayesian posterior.\n\n"
      "  ergodic sample --var x=1:0:inf --log-density '2*log(x) - x' --observe 'above = x > 5'");
  DensityOptions density;
  Request request;
  density.declare(options);
  request.plan.declare(options);
  if (!parse_command(world, options, arguments, request.as_json)) return kDone;

  const auto data = density.data_path ? std::optional(read_everywhere(world, *density.data_path)) : std::nullopt;
  request.settings = options.settings();
  std::unique_ptr<UserModel> model;
  world.together([&] {
    Json parameters;
    model = std::make_unique<UserModel>("sample", density.make_model(data, request.settings, parameters));
    model->prepare(request.settings, parameters);
  });
  return run_model(world, *model, request);
}

}  // namespace ergodic
