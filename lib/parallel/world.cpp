#include "lib/parallel/world.h"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "lib/core/error.h"

namespace ergodic {
namespace {

constexpr size_t kLongestMessage = size_t{1} << 30;  // MPI counts in int

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

template <class Bytes, class Transfer>
void in_messages(Bytes bytes, Transfer transfer) {
  for (size_t done = 0; done < bytes.size(); done += kLongestMessage) {
    transfer(bytes.data() + done, int(std::min(kLongestMessage, bytes.size() - done)));
  }
}

}  // namespace

struct Group::Communicator {
  MPI_Comm handle = MPI_COMM_WORLD;
  std::vector<MPI_Request> posted;
};

Group::Group() = default;
Group::~Group() = default;

void Group::adopt(std::unique_ptr<Communicator> communicator) {
  communicator_ = std::move(communicator);
  MPI_Comm_rank(communicator_->handle, &rank_);
  MPI_Comm_size(communicator_->handle, &size_);
}

void Group::broadcast(std::string& text, int from) const {
  if (size_ == 1) return;
  u64 length = text.size();
  MPI_Bcast(&length, 1, MPI_UINT64_T, from, communicator_->handle);
  text.resize(length);
  broadcast(std::as_writable_bytes(std::span(text)), from);
}

void Group::broadcast(std::span<std::byte> bytes, int from) const {
  if (size_ == 1) return;
  in_messages(bytes, [&](void* data, int count) { MPI_Bcast(data, count, MPI_BYTE, from, communicator_->handle); });
}

void Group::sum(std::span<i64> values) const {
  if (size_ == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), int(values.size()), MPI_INT64_T, MPI_SUM, communicator_->handle);
}

i64 Group::max(i64 value) const {
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MAX, communicator_->handle);
  return value;
}

std::vector<std::byte> Group::gather_everywhere(std::span<const std::byte> mine) const {
  if (size_ == 1) return {mine.begin(), mine.end()};
  std::vector<std::byte> all(mine.size() * size_);
  const int count = int(mine.size());
  MPI_Allgather(mine.data(), count, MPI_BYTE, all.data(), count, MPI_BYTE, communicator_->handle);
  return all;
}

void Group::send(int to, std::span<const std::byte> bytes) const {
  in_messages(bytes,
              [&](const void* data, int count) { MPI_Send(data, count, MPI_BYTE, to, 0, communicator_->handle); });
}

void Group::receive(int from, std::span<std::byte> bytes) const {
  in_messages(bytes, [&](void* data, int count) {
    MPI_Recv(data, count, MPI_BYTE, from, 0, communicator_->handle, MPI_STATUS_IGNORE);
  });
}

void Group::post_send(int to, int tag, std::span<const std::byte> bytes) {
  in_messages(bytes, [&](const void* data, int count) {
    MPI_Isend(data, count, MPI_BYTE, to, tag, communicator_->handle, &communicator_->posted.emplace_back());
  });
}

void Group::post_receive(int from, int tag, std::span<std::byte> bytes) {
  in_messages(bytes, [&](void* data, int count) {
    MPI_Irecv(data, count, MPI_BYTE, from, tag, communicator_->handle, &communicator_->posted.emplace_back());
  });
}

void Group::wait() {
  auto& posted = communicator_->posted;
  MPI_Waitall(int(posted.size()), posted.data(), MPI_STATUSES_IGNORE);
  posted.clear();
}

void Group::together(const std::function<void()>& work) const {
  SharedError error;
  try {
    work();
  } catch (const std::bad_alloc&) {
    error = {"out of memory", kFailed};
  } catch (const std::exception& caught) {
    error = {caught.what(), exit_status_of(caught)};
  }
  const int first_failed = size_ - int(max(error.status != 0 ? size_ - rank_ : 0));
  if (first_failed == size_) return;
  broadcast(error.message, first_failed);
  throw SharedError{error.message, int(max(rank_ == first_failed ? error.status : 0))};
}

World::World() {
  if (!is_set("OMPI_COMM_WORLD_SIZE") && !is_set("PMIX_RANK") && !is_set("PMI_RANK")) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  adopt(std::make_unique<Communicator>());
  auto host = std::make_unique<Communicator>();
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank(), MPI_INFO_NULL, &host->handle);
  host_.adopt(std::move(host));
}

World::~World() {
  if (!communicator_) return;
  // mpirun ends the job at the first rank that exits with an error, so none may leave before rank 0 has spoken.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

Group& World::subgroup(Range ranks) {
  const auto [entry, is_new] = subgroups_.try_emplace({ranks.first, ranks.last});
  if (is_new && ranks.size() > 1) {
    int bounds[1][3] = {{int(ranks.first), int(ranks.last - 1), 1}};  // NOLINT(*-c-arrays): MPI's type
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group members = MPI_GROUP_NULL;
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Group_range_incl(all, 1, bounds, &members);
    auto communicator = std::make_unique<Communicator>();
    MPI_Comm_create_group(MPI_COMM_WORLD, members, 0, &communicator->handle);
    MPI_Group_free(&members);
    MPI_Group_free(&all);
    entry->second.adopt(std::move(communicator));
  }
  return entry->second;
}

void World::check_launcher() const {
  // Innermost launcher first: mpirun itself may have been started by srun. A shell from `srun --pty` is one
  // task.
  for (const std::string_view variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const char* tasks = std::getenv(variable.data());
    if (tasks == nullptr || (variable.starts_with("SLURM") && is_set("SLURM_PTY_PORT"))) continue;
    if (tasks == std::to_string(size())) return;
    refuse(
        "the launcher started {} tasks ({}), but MPI sees {}, so each task would do the whole run alone. Use "
        "'srun --mpi=pmix', or the mpirun of the MPI library that ergodic was built with",
        tasks, variable, size());
  }
}

void World::abort(int status) const {
  if (communicator_) MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace ergodic
