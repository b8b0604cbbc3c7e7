#pragma once

#include <optional>
#include <vector>

#include "analysis/warning.h"
#include "lib/io/run_data.h"

namespace ergodic {

/// One point of one run.
struct Source {
  const RunData* run = nullptr;
  size_t point = 0;
  i64 discarded = 0;  ///< from the start of each chain

  const Progress& progress() const { return run->progress[point]; }
  i64 draws() const { return std::max<i64>(progress().draws - discarded, 0); }
  i64 total_draws() const { return run->info.chains * draws(); }
};

/// The points of several runs that have one law.
struct Pool {
  /// A point that shares its seed and number with another drew the same random numbers. Only the larger counts.
  void add(const Source& source);

  const RunInfo& info() const { return sources.front().run->info; }

  /// One variable's chains, grouped by length.
  std::vector<Draws> read(size_t variable) const;

  /// Names a chain, by its number in what `read` gives, and perhaps a draw of it, as its file does.
  std::string describe(i64 chain, std::optional<i64> draw = {}) const;

  void warn_of_duplicates(std::vector<Warning>& warnings) const;

  std::vector<Source> sources;
  i64 duplicates = 0;
};

}  // namespace ergodic
