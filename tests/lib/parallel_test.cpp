#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "lib/parallel/team.h"
#include "lib/run/assignment.h"

namespace ergodic {
namespace {

std::vector<double> loads_of(const std::vector<Workload>& points, int ranks) {
  std::vector<double> loads(ranks);
  std::vector<i64> dealt(points.size());
  for (const Share& share : assign(points, ranks)) {
    EXPECT_EQ(share.batches.first, dealt[share.point]);
    EXPECT_LE(share.ranks.size(), points[share.point].most_ranks);
    dealt[share.point] = share.batches.last;
    for (i64 rank = share.ranks.first; rank < share.ranks.last; ++rank) {
      loads.at(rank) += points[share.point].batch_time * double(share.batches.size()) / double(share.ranks.size());
    }
  }
  for (size_t point = 0; point < points.size(); ++point) EXPECT_EQ(dealt[point], points[point].batches);
  return loads;
}

TEST(Assignment, EvensOutTheWork) {
  EXPECT_EQ(loads_of({{8, 1, 1}}, 3), (std::vector<double>{3, 3, 2}));
  EXPECT_EQ(loads_of({{1, 1, 1}, {1, 1, 1}, {1, 1, 2}}, 2), (std::vector<double>{2, 2}));
  EXPECT_EQ(loads_of({{2, 1, 1}}, 3), (std::vector<double>{1, 1, 0}));
}

TEST(Assignment, SplitsBatchesOnlyWhenTheyAreFewerThanTheRanks) {
  EXPECT_EQ(assign({{4, 64, 1}}, 4).front().ranks.size(), 1);
  EXPECT_EQ(loads_of({{1, 64, 4}}, 4), (std::vector<double>{1, 1, 1, 1}));
  EXPECT_EQ(loads_of({{2, 64, 3}}, 3), (std::vector<double>{2, 2, 2}));
  EXPECT_EQ(loads_of({{1, 64, 2}, {1, 64, 2}}, 4), (std::vector<double>{1, 1, 1, 1}));
  EXPECT_EQ(loads_of({{1, 2, 2}}, 3), (std::vector<double>{1, 1, 0}));
}

TEST(Jobs, EachIsDoneOnceAndFewJobsGetTeams) {
  for (const int count : {1, 2, 3, 8}) {
    std::vector<std::atomic<i64>> items(count);
    std::atomic<int> largest_team = 0;
    std::vector<Job> jobs;
    jobs.reserve(count);
    for (auto& done : items) {
      jobs.push_back({.cost = 1, .most_threads = 4, .work = [&](const Team& team) {
                        done += team.share({0, 100}).size();
                        team.barrier();
                        EXPECT_EQ(done, 100);
                        largest_team = team.size();
                      }});
    }
    run_jobs(jobs, 4);
    EXPECT_TRUE(std::ranges::all_of(items, [](const auto& done) { return done == 100; }));
    EXPECT_EQ(largest_team, count == 8 ? 1 : count == 2 ? 2 : 4);
  }
}

TEST(Jobs, AnErrorFreesTheTeamFromItsBarrier) {
  const auto work = [](const Team& team) {
    if (team.index() == 1) throw std::range_error("planted");
    team.barrier();
  };
  EXPECT_THROW(run_jobs({{.cost = 1, .most_threads = 3, .work = work}}, 3), std::range_error);
}

}  // namespace
}  // namespace ergodic
