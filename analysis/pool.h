#pragma once

#include <fmt/format.h>

#include <algorithm>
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
  void add(const Source& source) {
    const auto twin = std::ranges::find_if(sources, [&](const Source& other) {
      return other.run->info.seed == source.run->info.seed && other.point == source.point;
    });
    if (twin == sources.end()) return sources.push_back(source);
    if (source.total_draws() > twin->total_draws()) *twin = source;
    ++duplicates;
  }

  void warn_of_duplicates(std::vector<Warning>& warnings) const {
    if (duplicates == 0) return;
    warnings.push_back(
        {"duplicate-run", "",
         fmt::format("left out {} of the files, which repeat the chains of another (a copy, or the same seed)",
                     duplicates)});
  }

  std::vector<Source> sources;
  i64 duplicates = 0;
};

}  // namespace ergodic
