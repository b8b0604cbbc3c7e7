#include "lib/parallel/team.h"

#include <omp.h>

#include <algorithm>
#include <exception>
#include <span>
#include <thread>

namespace ergodic {
namespace {

/// Unwinds the threads whose team mate threw.
struct Abandoned {};

/// Runs each job on a team of up to `team_size` threads. One OpenMP region holds all teams, since libgomp would
/// create the threads of a nested one anew each time.
void run_on_teams(std::span<const Job> jobs, int threads, int team_size) {
  if (jobs.empty()) return;
  std::vector<Team::Meeting> meetings(threads);
  std::atomic<size_t> next_job = 0;
  std::exception_ptr error;
#pragma omp parallel num_threads(int(std::min(i64{threads}, i64(jobs.size()) * team_size)))
  {
    const int size = std::min(team_size, omp_get_num_threads());
    const int teams = omp_get_num_threads() / size;
    const int number = omp_get_thread_num() / size;
    const Team team(omp_get_thread_num() % size, size, meetings[number]);
    try {
      if (size == 1) {
        for (size_t job = next_job++; job < jobs.size(); job = next_job++) jobs[job].work(team);
      } else if (number < teams) {
        for (size_t job = number; job < jobs.size(); job += teams) jobs[job].work(team);
      }
    } catch (const Abandoned&) {
      // The thread that failed reports.
    } catch (...) {
      meetings[number].abandoned = true;
#pragma omp critical
      if (!error) error = std::current_exception();
    }
  }
  if (error) std::rethrow_exception(error);
}

/// The team size that ends `count` jobs like this one soonest; of equals the smallest, which has fewest
/// barriers.
int best_team_size(const Job& job, i64 count, int threads) {
  const auto time = [&](int size) { return double(ceil_div(count, threads / size)) * (1.0 / size + 0.005); };
  int best = 1;
  for (int size = 2; size <= std::min(threads, job.most_threads); ++size) {
    if (time(size) < time(best)) best = size;
  }
  return best;
}

}  // namespace

// OpenMP's barrier cannot serve part of a region, and libgomp's makes a system call each time.
void Team::meet() const {
  const int round = meeting_->round.load(std::memory_order_relaxed);
  if (meeting_->arrived.fetch_add(1, std::memory_order_acq_rel) + 1 == size_) {
    meeting_->arrived.store(0, std::memory_order_relaxed);
    meeting_->round.store(round ^ 1, std::memory_order_release);
    return;
  }
  for (i64 spins = 0; meeting_->round.load(std::memory_order_acquire) == round; ++spins) {
    if (spins < 4096) continue;
    if (meeting_->abandoned) throw Abandoned{};
    std::this_thread::yield();
  }
}

void run_jobs(std::vector<Job> jobs, int threads) {
  const auto free = std::stable_partition(jobs.begin(), jobs.end(), std::mem_fn(&Job::needs_main_thread));
  for (auto job = jobs.begin(); job != free; ++job) {
    run_on_teams({job, 1}, threads, std::min(threads, job->most_threads));
  }

  std::stable_sort(free, jobs.end(), [](const Job& a, const Job& b) { return a.cost > b.cost; });
  auto alone = free;
  while (alone != jobs.end()) {
    // The costliest jobs get teams when they are too few, or too odd a number, to keep all threads busy.
    const auto lighter = std::find_if(alone, jobs.end(), [&](const Job& job) { return job.cost < alone->cost / 2; });
    const int size = best_team_size(*alone, lighter - alone, threads);
    if (size == 1) break;
    run_on_teams({alone, lighter}, threads, size);
    alone = lighter;
  }
  run_on_teams({alone, jobs.end()}, threads, 1);
}

}  // namespace ergodic
