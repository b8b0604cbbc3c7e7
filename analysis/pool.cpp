#include "analysis/pool.h"

#include <fmt/format.h>

#include <algorithm>

namespace ergodic {
namespace {

/// The sources with draws, in groups of equal length.
std::vector<std::vector<const Source*>> by_length(const std::vector<Source>& sources) {
  std::vector<std::vector<const Source*>> groups;
  for (const Source& source : sources) {
    if (source.draws() == 0) continue;
    const auto group =
        std::ranges::find(groups, source.draws(), [](const auto& members) { return members[0]->draws(); });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(&source);
  }
  return groups;
}

}  // namespace

void Pool::add(const Source& source) {
  const auto twin = std::ranges::find_if(sources, [&](const Source& other) {
    return other.run->info.seed == source.run->info.seed && other.point == source.point &&
           source.run->info.model != kForeignModel;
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
  for (const auto& members : by_length(sources)) {
    if (members.size() == 1 && members[0]->discarded == 0) {
      groups.push_back(members[0]->run->read(members[0]->point, variable));
      continue;
    }
    i64 chains = 0;
    for (const Source* source : members) chains += source->run->info.chains;
    auto next = groups.emplace_back(Draws{chains, members[0]->draws()}).values.begin();
    for (const Source* source : members) {
      const Draws draws = source->run->read(source->point, variable);
      for (i64 chain = 0; chain < draws.chains; ++chain)
        next = std::ranges::copy(draws.chain(chain).subspan(source->discarded), next).out;
    }
  }
  return groups;
}

std::string Pool::describe(i64 chain, std::optional<i64> draw) const {
  for (const auto& members : by_length(sources)) {
    for (const Source* source : members) {
      const RunData& run = *source->run;
      if ((chain -= run.info.chains) >= 0) continue;
      chain += run.info.chains;
      const bool has_other_files =
          std::ranges::any_of(sources, [&](const Source& other) { return other.run->name != run.name; });
      return fmt::format("chain {}{}{}", run.chain_name(chain),
                         has_other_files ? fmt::format(" of '{}'", run.name) : "",
                         draw ? ", draw " + run.draw_name(chain, *draw + source->discarded) : "");
    }
  }
  return "";
}

}  // namespace ergodic
