#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lib/core/integers.h"

namespace ergodic {

/// Some MPI ranks, or one process without MPI. Only the main thread may talk to other ranks. All but `send`,
/// `receive` and the posted transfers are collective.
class Group {
 public:
  Group();
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  ~Group();

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }

  void broadcast(std::string& text, int from = 0) const;
  void broadcast(std::span<std::byte> bytes, int from = 0) const;
  void sum(std::span<i64> values) const;
  i64 max(i64 value) const;

  /// Every rank's bytes, in rank order.
  std::vector<std::byte> gather_everywhere(std::span<const std::byte> mine) const;

  void send(int to, std::span<const std::byte> bytes) const;
  void receive(int from, std::span<std::byte> bytes) const;

  /// Transfers that go on in the background until `wait`.
  void post_send(int to, int tag, std::span<const std::byte> bytes);
  void post_receive(int from, int tag, std::span<std::byte> bytes);
  void wait();

  /// Runs `work`. If it throws on any rank, every rank throws that error, so none is left waiting.
  void together(const std::function<void()>& work) const;

  /// The same for work that only rank 0 does.
  void on_root(const std::function<void()>& work) const {
    together(is_root() ? work : [] {});
  }

 private:
  friend class World;
  struct Communicator;
  void adopt(std::unique_ptr<Communicator> communicator);

  std::unique_ptr<Communicator> communicator_;
  int rank_ = 0;
  int size_ = 1;
};

/// All ranks of the job. Starts MPI only under a launcher, since it costs half a second without one.
class World : public Group {
 public:
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// The ranks that share this one's memory.
  const Group& host() const { return host_; }

  /// Consecutive ranks as a group. Collective over those ranks, on first use.
  Group& subgroup(Range ranks);

  /// Refuses a launcher that started more tasks than MPI joined: each would do the whole run into one file.
  void check_launcher() const;

  /// Ends the job after an error that the other ranks cannot be told of.
  [[noreturn]] void abort(int status) const;

 private:
  Group host_;
  std::map<std::pair<i64, i64>, Group> subgroups_;
};

/// An error that every rank throws at the same point.
struct SharedError {
  std::string message;
  int status = 0;
};

}  // namespace ergodic
