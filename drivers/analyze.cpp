#include "analysis/csv_summary.h"
#include "analysis/json_summary.h"
#include "analysis/open_runs.h"
#include "analysis/report/report.h"
#include "analysis/table/output.h"
#include "analysis/text_summary.h"
#include "drivers/commands.h"
#include "lib/core/text.h"
#include "lib/parallel/resources.h"
#include "lib/table/table_model.h"

namespace ergodic {
namespace {

struct Output {
  template <class Result>
  void write(const Result& result) const {
    if (report) write_output(*report, report::to_html(result));
    if (csv) write_output(*csv, to_csv(result));
    if (csv != "-" && report != "-") print(result, as_json);
  }

  bool as_json = false;
  std::optional<std::string> report;
  std::optional<std::string> csv;
};

void declare(Options& options, Questions& questions, Output& output) {
  options.list({"select", "NAMES", "only these variables: names, arrays or patterns with *"}, questions.select);
  options.option({"discard", "N", "drop the first N draws of every chain, as warm-up"}, questions.discard,
                 count_between(0, Plan::kMostSteps));
  options.list({"derive", "'NAME = EXPR'", "a function of the variables' means, with a jackknife error"},
               questions.derive);
  options.list({"p-value", "'NAME >= X'", "a Monte Carlo p-value against an observed value; or with <="},
               questions.p_values);
  options.option({"superchains", "K", "judge many short chains, in K consecutive groups that share a start"},
                 questions.superchains, count_between(2, 1'000'000));
  options.option({"reweight", "B", "reweight an Ising scan to these betas: 0.43,0.44 or 0.43:0.45:21"},
                 questions.reweight, parse_scan);
  options.option({"report", "OUT.html", "also write a page with a verdict and plots"}, output.report,
                 replacing_only("<!DOCTYPE html>"));
  options.option({"csv", "OUT.csv", "write the summary table; without a file, to standard output"}, output.csv,
                 replacing_only(kFirstCsvColumn));
  options.implies("-");
}

}  // namespace

ExitStatus analyze_command(World& world, Arguments arguments) {
  Options options(
      "Usage: ergodic analyze FILE... [OPTIONS]\n\n"
      "Pools draws into estimates with standard errors and diagnostics. It reads run files, ArviZ's netCDF files,\n"
      "CmdStan's CSV files, and tables of numbers with or without the columns chain and draw.\n\n"
      "  ergodic analyze run-*.h5 --report run.html");
  std::vector<std::string> files;
  Questions questions;
  Output output;
  std::optional<i64> threads;
  options.operands(files);
  declare(options, questions, output);
  options.option({"threads", "N", "per rank; threads and ranks share the variables"}, threads, count_between(1, 4096));
  if (!parse_command(world, options, arguments, output.as_json)) return kDone;

  Runs owners;
  world.together([&] {
    if (files.empty()) refuse("name the files to analyse");
    if (world.size() > 1 && std::ranges::count(files, "-") > 0)
      refuse("several ranks cannot share standard input; name a file");
    owners = open_runs(files);
  });
  std::vector<const RunData*> runs;
  for (const auto& run : owners) {
    // A live run may have committed while the ranks opened it.
    world.broadcast(std::as_writable_bytes(std::span(run->progress)));
    runs.push_back(run.get());
  }
  if (runs.front()->info.model == table::kModelName) {
    world.on_root([&] {
      if (questions != Questions()) refuse("a table's runs take only --report, --csv and --json");
      output.write(table::summarize(runs));
    });
    return kDone;
  }
  const Workers workers{choose_threads(world, threads), &world};
  world.together([&] {
    const Summary summary = summarize(runs, questions, workers);
    if (world.is_root()) output.write(summary);
  });
  return kDone;
}

}  // namespace ergodic
