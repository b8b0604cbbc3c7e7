#include <unistd.h>

#include "drivers/commands.h"
#include "lib/table/table_file.h"
#include "lib/table/table_model.h"

namespace ergodic {

ExitStatus table_command(World& world, Arguments arguments) {
  Options options(
      "Usage: ergodic table FILE... [OPTIONS]\n\n"
      "Tests independence in contingency tables, given their margins. A file holds a matrix of counts, in which NA\n"
      "is a structural zero, or the columns row, col and perhaps stratum and count. - is standard input.\n\n"
      "  ergodic table counts.csv --statistic fisher --target-error p_value=1e-4");
  std::vector<std::string> paths;
  table::TableModel model;
  table::Reading reading;
  Request request;
  options.operands(paths);
  model.declare(options, request.plan);
  reading.declare(options);
  request.plan.declare(options);
  if (!parse_command(world, options, arguments, request.as_json)) return kDone;

  if (paths.empty()) {
    world.on_root([] {
      if (isatty(STDIN_FILENO) != 0) refuse("name a file with a table");
    });
    paths.emplace_back("-");
  }
  std::vector<table::Table> tables;
  for (const auto& path : paths) {
    const TextFile file = read_everywhere(world, path);
    world.together([&] { std::ranges::move(reading.read(file), std::back_inserter(tables)); });
  }
  request.settings = options.settings();
  world.together([&] { model.prepare(std::move(tables), request.plan, request.settings); });
  return run_model(world, model, request);
}

}  // namespace ergodic
