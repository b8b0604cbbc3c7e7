#include "drivers/commands.h"
#include "lib/ising/ising_model.h"

namespace ergodic {

ExitStatus ising_command(World& world, Arguments arguments) {
  Options options(
      "Usage: ergodic ising [OPTIONS]\n\n"
      "Samples the Ising model, H = -sum s_i s_j - h sum s_i with weight exp(-beta H). A step is a sweep.\n\n"
      "  ergodic ising --size 64x64 --beta 0.40:0.48:9 --output scan.h5");
  ising::IsingModel model;
  model.declare(options);
  return run_command(world, options, arguments, model);
}

}  // namespace ergodic
