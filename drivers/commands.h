#pragma once

#include <span>
#include <string>

#include "analysis/summary.h"
#include "lib/core/error.h"
#include "lib/parallel/world.h"
#include "lib/run/model.h"
#include "lib/run/options.h"

namespace ergodic {

using Arguments = std::span<const std::string>;

ExitStatus ising_command(World& world, Arguments arguments);
ExitStatus analyze_command(World& world, Arguments arguments);
ExitStatus status_command(World& world, Arguments arguments);

/// Adds --json, and parses on every rank. False if it printed the help instead.
bool parse_command(const World& world, Options& options, Arguments arguments, bool& as_json);

/// Runs a model that has declared its own options, and prints the summary.
ExitStatus run_command(World& world, Options& options, Arguments arguments, const Model& model);

/// Writes to standard output, and throws if that fails.
void print(const std::string& text);
void print(const Json& json);
void print(const Summary& summary, bool as_json);

}  // namespace ergodic
