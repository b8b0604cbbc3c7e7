#pragma once

#include <span>
#include <string>

#include "analysis/summary.h"
#include "lib/core/error.h"
#include "lib/io/output_file.h"
#include "lib/io/text_file.h"
#include "lib/parallel/world.h"
#include "lib/run/model.h"
#include "lib/run/plan.h"

namespace ergodic {

using Arguments = std::span<const std::string>;

ExitStatus ising_command(World& world, Arguments arguments);
ExitStatus table_command(World& world, Arguments arguments);
ExitStatus sample_command(World& world, Arguments arguments);
ExitStatus simulate_command(World& world, Arguments arguments);
ExitStatus markov_command(World& world, Arguments arguments);
ExitStatus analyze_command(World& world, Arguments arguments);
ExitStatus status_command(World& world, Arguments arguments);

/// Starts MPI under a launcher, does the work, and reports an error once. Returns the exit status.
int run_process(bool samples, const std::function<ExitStatus(World&)>& work);

/// Adds --json, and parses on every rank. False if it printed the help instead.
bool parse_command(const World& world, Options& options, Arguments arguments, bool& as_json);

/// Reads on rank 0, which alone has standard input, and hands the text to all.
TextFile read_everywhere(const World& world, const std::string& path);

/// A run as its options describe it.
struct Request {
  Plan plan;
  Json settings;
  bool as_json = false;
  Json findings = Json::object();  ///< to print with the summary
  std::string findings_text;
  std::function<void(const Summary&)> use_summary;  ///< on rank 0, after it is printed
};

/// Runs a model, and prints its result.
ExitStatus run_model(World& world, const Model& model, const Request& request);

/// The same for a model that has declared its own options, and needs nothing between them and the run.
ExitStatus run_command(World& world, Options& options, Arguments arguments, const Model& model);

inline void print(const std::string& text) { write_output("-", text); }
inline void print(const Json& json) { print(dumped(json, 1) + '\n'); }

template <class Result>
void print(const Result& result, bool as_json) {
  as_json ? print(to_json(result)) : print(to_text(result));
}

}  // namespace ergodic
