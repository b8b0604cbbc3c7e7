#include "analysis/pool.h"

#include <fmt/format.h>

#include <algorithm>

namespace ergodic {

void Pool::add(const Source& source) {
  const auto twin = std::ranges::find_if(sources, [&](const Source& other) {
    return other.run->info.seed == source.run->info.seed && other.point == source.point;
  });
  if (twin == sources.end()) return sources.push_back(source);
  if (source.total_draws() > twin->total_draws()) *twin = source;
  ++duplicates;
}

void Pool::warn_of_duplicates(std::vector<Warning>& warnings) const {
  if (duplicates == 0) return;
  warnings.push_back(
      {"duplicate-run", "",
       fmt::format("left out {} of the files, which repeat the chains of another (a copy, or the same seed)",
                   duplicates)});
}

std::vector<Draws> Pool::read(size_t variable) const {
  std::vector<Draws> groups;
  for (const Source& source : sources) {
    Draws draws = source.run->read(source.point, variable);
    if (draws.length == 0) continue;
    const auto group = std::ranges::find(groups, draws.length, &Draws::length);
    if (group == groups.end()) {
      groups.push_back(std::move(draws));
    } else {
      group->chains += draws.chains;
      group->values.insert(group->values.end(), draws.values.begin(), draws.values.end());
    }
  }
  return groups;
}

}  // namespace ergodic
