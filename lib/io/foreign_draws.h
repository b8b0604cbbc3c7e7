#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "lib/io/run_data.h"

namespace ergodic {

/// Chains of equal length that another program made.
class ForeignDraws : public RunData {
 protected:
  void describe(std::vector<std::string> variables, i64 chains, i64 length) {
    info.model = kForeignModel;
    info.chains = chains;
    info.variables = std::move(variables);
    info.parameters = info.choices = Json::array({Json::object()});
    progress = {{.draws = length, .target_draws = length, .finished = 1}};
  }
};

/// A table with or without the columns `chain` and `draw`, or CmdStan's output. There is a run for each length of
/// chain.
Runs read_csv_draws(const std::filesystem::path& path);

/// The group `posterior` of an ArviZ file, or else the root of any HDF5 file. Arrays become one variable per element.
std::unique_ptr<RunData> open_netcdf_draws(const std::filesystem::path& path);

/// A note on the gaps in a chain's draw numbers; empty if their steps are all equal.
std::string describe_gaps(std::span<const double> numbers);

}  // namespace ergodic
