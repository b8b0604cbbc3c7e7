#pragma once

#include <vector>

#include "analysis/warning.h"
#include "lib/io/run_data.h"

namespace ergodic {

/// One point of one run.
struct Source {
  const RunData* run = nullptr;
  size_t point = 0;

  const Progress& progress() const { return run->progress[point]; }
  i64 total_draws() const { return run->info.chains * progress().draws; }
};

/// The points of several runs that have one law.
struct Pool {
  /// A point that shares its seed and number with another drew the same random numbers. Only the larger counts.
  void add(const Source& source);

  /// One variable's chains, grouped by length.
  std::vector<Draws> read(size_t variable) const;

  void warn_of_duplicates(std::vector<Warning>& warnings) const;

  std::vector<Source> sources;
  i64 duplicates = 0;
};

}  // namespace ergodic
