#include "lib/parallel/resources.h"

#include <malloc.h>
#include <omp.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "lib/core/error.h"

namespace ergodic {
namespace {

int ranks_on_my_cores(const Group& host) {
  cpu_set_t mine{};
  sched_getaffinity(0, sizeof mine, &mine);
  const auto all = host.gather_everywhere(std::as_bytes(std::span(&mine, 1)));
  int ranks = 0;
  for (int rank = 0; rank < host.size(); ++rank) {
    cpu_set_t theirs{};
    std::memcpy(&theirs, &all[rank * sizeof theirs], sizeof theirs);
    CPU_AND(&theirs, &theirs, &mine);
    ranks += CPU_COUNT(&theirs) > 0 ? 1 : 0;
  }
  return std::max(ranks, 1);
}

}  // namespace

int choose_threads(const World& world, std::optional<i64> asked) {
  const int cores = omp_get_num_procs();
  int threads = std::max(1, cores / ranks_on_my_cores(world.host()));
  if (std::getenv("OMP_NUM_THREADS") != nullptr) threads = omp_get_max_threads();
  if (asked) threads = int(*asked);
  if (threads > cores && world.is_root()) {
    remark("{} threads share {} {}. If a launcher pinned this rank, use 'mpirun --bind-to none' or 'srun -c {}'",
           threads, cores, cores == 1 ? "core" : "cores", threads);
  }
  omp_set_num_threads(threads);
  return threads;
}

void reuse_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
}

double host_memory() {
  double bytes = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  // SLURM and containers set their limit on a control group, or on one of its parents.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_v2 = line.starts_with("0::");
    if (!is_v2 && line.find(":memory:") == std::string::npos) continue;
    for (std::filesystem::path group = line.substr(line.rfind(':') + 1);; group = group.parent_path()) {
      std::ifstream file(is_v2 ? "/sys/fs/cgroup" + group.string() + "/memory.max"
                               : "/sys/fs/cgroup/memory" + group.string() + "/memory.limit_in_bytes");
      if (double limit = 0; file >> limit) bytes = std::min(bytes, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return bytes;
}

double process_memory() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return double(limit.rlim_cur);
}

double usable_memory() {
  static const double bytes = std::min(host_memory(), process_memory());
  return bytes;
}

}  // namespace ergodic
