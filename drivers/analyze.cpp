#include <memory>
#include <vector>

#include "drivers/commands.h"
#include "lib/core/text.h"
#include "lib/io/csv_draws.h"
#include "lib/io/posix_file.h"
#include "lib/io/run_reader.h"

namespace ergodic {
namespace {

std::unique_ptr<RunData> open_draws(const std::filesystem::path& path) {
  if (hdf5::is_hdf5(path) || path.extension() == ".h5") return std::make_unique<RunReader>(path);
  return std::make_unique<CsvDraws>(path);
}

}  // namespace

ExitStatus analyze_command(World& world, Arguments arguments) {
  Options options(
      "Usage: ergodic analyze FILE... [OPTIONS]\n\n"
      "Pools the committed draws of run files, or of CSV files with the columns chain and draw, into "
      "estimates\n"
      "with standard errors and diagnostics.\n\n"
      "  ergodic analyze run-*.h5");
  std::vector<std::string> files;
  bool as_json = false;
  options.operands(files);
  Questions questions;
  options.option({"reweight", "B", "reweight an Ising scan to these betas: 0.43,0.44 or 0.43:0.45:21"},
                 questions.reweight, parse_scan);
  if (!parse_command(world, options, arguments, as_json)) return kDone;

  world.on_root([&] {
    if (files.empty()) refuse("name the files to analyse");
    allow_many_open_files();
    std::vector<std::unique_ptr<RunData>> owners;
    std::vector<const RunData*> runs;
    runs.reserve(files.size());
    for (const auto& file : files) runs.push_back(owners.emplace_back(open_draws(file)).get());
    print_result(runs, as_json, questions);
  });
  return kDone;
}

}  // namespace ergodic
