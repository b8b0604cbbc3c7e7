#include "lib/parallel/team.h"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <span>

#include "lib/core/stopwatch.h"

namespace ergodic {

struct alignas(64) Team::Meeting {
  void wake_sleepers() {
    if (sleepers == 0) return;
    const std::lock_guard lock(mutex);
    has_changed.notify_all();
  }

  std::atomic<int> arrived = 0;
  std::atomic<int> round = 0;
  std::atomic<int> sleepers = 0;
  std::atomic<bool> abandoned = false;
  std::mutex mutex;
  std::condition_variable has_changed;
  std::vector<std::atomic<int>> cores;  ///< by thread, where it was last seen
};

namespace {

/// A longer wait means that a team mate has lost its core, and spinning on would keep it from this one.
constexpr double kSpinSeconds = 50e-6;

/// Unwinds the threads whose team mate threw.
struct Abandoned {};

/// Runs each job on a team of up to `team_size` threads. One OpenMP region holds all teams, since libgomp would
/// create the threads of a nested one anew each time.
void run_on_teams(std::span<const Job> jobs, int threads, int team_size) {
  if (jobs.empty()) return;
  std::vector<Team::Meeting> meetings(threads);
  for (Team::Meeting& meeting : meetings) meeting.cores = std::vector<std::atomic<int>>(team_size);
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
      next_job = jobs.size();
      meetings[number].abandoned = true;
      meetings[number].wake_sleepers();
#pragma omp critical
      if (!error) error = std::current_exception();
    }
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace

// OpenMP's barrier cannot serve part of a region, and libgomp's makes a system call each time. A waiting thread never
// yields, as std::atomic's wait does: that hands a whole time slice to any other process.
void Team::meet() const {
  Meeting& meeting = *meeting_;
  const int core = sched_getcpu();
  if (meeting.cores[index_] != core) meeting.cores[index_] = core;
  const int round = meeting.round;
  if (++meeting.arrived == size_) {
    meeting.arrived.store(0, std::memory_order_relaxed);
    meeting.round = round ^ 1;
    return meeting.wake_sleepers();
  }
  const auto is_over = [&] { return meeting.round != round; };
  const bool has_own_core = std::count(meeting.cores.begin(), meeting.cores.begin() + size_, core) == 1;
  for (const Stopwatch stopwatch; has_own_core && stopwatch.seconds() < kSpinSeconds;) {
    for (int spins = 0; spins < 1024; ++spins) {
      if (is_over()) return;
    }
  }
  std::unique_lock lock(meeting.mutex);
  ++meeting.sleepers;
  meeting.has_changed.wait(lock, [&] { return is_over() || meeting.abandoned; });
  --meeting.sleepers;
  if (!is_over()) throw Abandoned{};
}

i64 best_crew_size(i64 jobs, i64 largest, i64 workers) {
  const auto time = [&](i64 size) { return double(ceil_div(jobs, workers / size)) / double(size); };
  i64 best = 1;
  for (i64 size = 2; size <= std::min(workers, largest); ++size) {
    if (time(size) < 0.98 * time(best)) best = size;
  }
  return best;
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
    const auto size = int(best_crew_size(lighter - alone, alone->most_threads, threads));
    if (size == 1) break;
    run_on_teams({alone, lighter}, threads, size);
    alone = lighter;
  }
  run_on_teams({alone, jobs.end()}, threads, 1);
}

}  // namespace ergodic
