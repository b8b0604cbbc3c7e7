#include "analysis/workers.h"

#include <algorithm>
#include <mutex>

#include "analysis/sorted_draws.h"
#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/parallel/resources.h"
#include "lib/parallel/team.h"

namespace ergodic {
namespace {

/// As many as were asked for, if the memory holds a variable for each.
int threads_that_fit(const std::vector<PointSummary>& points, int threads) {
  const auto draws = double(std::ranges::max_element(points, {}, &PointSummary::total_draws)->total_draws);
  check_analysable(draws);
  return int(std::clamp(usable_memory() / (2 * kAnalysisBytesPerDraw * (draws + 1)), 1.0, double(threads)));
}

}  // namespace

void check_analysable(double draws) {
  if (draws > SortedDraws::kMostDraws)
    refuse("a point has {:.0f} draws; the limit is {}", draws, SortedDraws::kMostDraws);
  if (const double needed = kAnalysisBytesPerDraw * draws; needed > usable_memory()) {
    refuse("analysing {:.0f} draws of one point needs {} of memory, but there is {}", draws, format_bytes(needed),
           format_bytes(usable_memory()));
  }
}

// Variables are read one at a time and in order, which is how files are fastest.
std::vector<Diagnostics> diagnose_all(const std::vector<PointSummary>& points, const std::vector<size_t>& variables,
                                      i64 superchains, Workers workers) {
  const Group alone;
  const Group& ranks = workers.ranks != nullptr ? *workers.ranks : alone;
  std::vector<Diagnostics> all(points.size() * variables.size());
  const Range mine = Range{0, std::ssize(all)}.part(ranks.rank(), ranks.size());
  reuse_freed_memory();
  std::mutex reading;
  i64 next = mine.first;
  const auto work = [&](const Team& /*team*/) {
    for (;;) {
      std::unique_lock lock(reading);
      const i64 task = next++;
      if (task >= mine.last) return;
      const auto groups = points[task / variables.size()].pool.read(variables[task % variables.size()]);
      lock.unlock();
      all[task] = diagnose(groups, superchains);
    }
  };
  const auto share = [&] {
    const auto threads = int(std::clamp<i64>(mine.size(), 1, threads_that_fit(points, workers.threads)));
    run_jobs(std::vector<Job>(threads, {.work = work}), threads);
  };
  if (ranks.size() == 1) {
    share();
    return all;
  }
  ranks.together(share);
  for (int rank = 1; rank < ranks.size(); ++rank) {
    const Range theirs = Range{0, std::ssize(all)}.part(rank, ranks.size());
    const auto bytes = std::as_writable_bytes(std::span(all).subspan(theirs.first, theirs.size()));
    if (ranks.rank() == rank) ranks.send(0, bytes);
    if (ranks.is_root()) ranks.receive(rank, bytes);
  }
  return all;
}

}  // namespace ergodic
