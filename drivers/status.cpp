#include "analysis/run_status.h"
#include "drivers/commands.h"
#include "lib/io/posix_file.h"
#include "lib/io/run_reader.h"

namespace ergodic {

ExitStatus status_command(World& world, Arguments arguments) {
  Options options(
      "Usage: ergodic status FILE [OPTIONS]\n\n"
      "Shows how much of a run is committed, whether it is live or stopped.\n\n"
      "  ergodic status run.h5");
  std::vector<std::string> files;
  bool as_json = false;
  options.operands(files);
  if (!parse_command(world, options, arguments, as_json)) return kDone;

  world.on_root([&] {
    if (files.size() != 1) refuse("name one run file");
    const RunReader run(files.front());
    const RunStatus status{run, WriterLock::is_held(files.front())};
    as_json ? print(status.json()) : print(status.text());
  });
  return kDone;
}

}  // namespace ergodic
