#include "drivers/commands.h"
#include "lib/density/drift.h"
#include "lib/user/user_model.h"

namespace ergodic {

ExitStatus simulate_command(World& world, Arguments arguments) {
  Options options(
      "Usage: ergodic simulate --var NAME... --step 'NAME = EXPR'... [OPTIONS]\n\n"
      "Runs a Markov chain from its transition rule. Expressions may call uniform(a,b), normal(mean,sd),\n"
      "exponential(rate), gamma(shape,scale), beta(a,b), bernoulli(p), binomial(n,p) and poisson(mean).\n\n"
      "  ergodic simulate --var x --step 'x = sqrt(1 + 0.2*x^2) * normal(0,1)' --observe 'x2 = x^2' --drift 'x^2'");
  RuleOptions rule;
  Request request;
  rule.declare(options);
  request.plan.declare(options);
  if (!parse_command(world, options, arguments, request.as_json)) return kDone;

  request.settings = options.settings();
  std::unique_ptr<UserModel> model;
  world.together([&] {
    Json parameters;
    model = std::make_unique<UserModel>("simulate", rule.make_model(parameters));
    model->prepare(request.settings, parameters);
  });
  if (!rule.drift.empty()) {
    model->make_findings = [&](const Seed& seed) {
      return Json{{"drift", find_drift(rule, seed.key(0, Purpose::kRare))}};
    };
  }
  return run_model(world, *model, request);
}

}  // namespace ergodic
