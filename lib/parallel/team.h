#pragma once

#include <functional>
#include <vector>

#include "lib/core/integers.h"

namespace ergodic {

/// One thread's view of the threads that share a job. All of them run the job's code.
class Team {
 public:
  struct Meeting;

  Team() = default;
  Team(int index, int size, Meeting& meeting) : index_(index), size_(size), meeting_(&meeting) {}

  int index() const { return index_; }
  int size() const { return size_; }
  bool is_leader() const { return index_ == 0; }
  Range share(Range all) const { return size_ == 1 ? all : all.part(index_, size_); }

  void barrier() const {
    if (size_ > 1) meet();
  }

 private:
  void meet() const;

  int index_ = 0;
  int size_ = 1;
  Meeting* meeting_ = nullptr;
};

/// How many threads, or ranks, should share each of some equal jobs to end them soonest. Of sizes that do nearly as
/// well it takes the smallest, which has the least to exchange.
i64 best_crew_size(i64 jobs, i64 largest, i64 workers);

struct Job {
  double cost = 0;
  int most_threads = 1;
  bool needs_main_thread = false;  ///< such jobs run in the order given, led by the calling thread
  std::function<void(const Team&)> work{};
};

/// Does all jobs on up to `threads` OpenMP threads, and rethrows the first error. Jobs that would leave threads
/// idle are shared by teams.
void run_jobs(std::vector<Job> jobs, int threads);

}  // namespace ergodic
