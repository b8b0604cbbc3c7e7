#include "lib/run/state_transfer.h"

#include <algorithm>
#include <exception>
#include <vector>

namespace ergodic {
namespace {

constexpr i64 kParcelBytes = 1 << 20;

/// Keeps the first error, so that rank 0 can finish an exchange that the others are waiting in.
class DeferredError {
 public:
  template <class Work>
  void attempt(const Work& work) {
    try {
      if (!error_) work();
    } catch (...) {
      error_ = std::current_exception();
    }
  }

  void share(const World& world) const {
    world.together([&] {
      if (error_) std::rethrow_exception(error_);
    });
  }

 private:
  std::exception_ptr error_;
};

void send_range(const World& world, Range range) { world.send(0, std::as_bytes(std::span(&range, 1))); }

/// Serves the ranges that each other rank announces, up to its empty one.
void serve_ranges(const World& world, const std::function<void(int rank, i64 offset, std::span<std::byte>)>& serve) {
  std::vector<std::byte> bytes;
  for (int rank = 1; rank < world.size(); ++rank) {
    for (;;) {
      Range range;
      world.receive(rank, std::as_writable_bytes(std::span(&range, 1)));
      if (range.empty()) break;
      bytes.resize(range.size());
      serve(rank, range.first, bytes);
    }
  }
}

/// Consecutive bytes of the run's state, from one or more Chains.
struct Parcel {
  struct Piece {
    Chains* chains = nullptr;
    i64 offset = 0;  ///< in the point's state
    i64 size = 0;
  };

  template <class Visit>
  void for_each_piece(std::span<std::byte> bytes, Visit visit) const {
    for (const Piece& piece : pieces) {
      visit(*piece.chains, piece.offset, bytes.first(piece.size));
      bytes = bytes.subspan(piece.size);
    }
  }

  Range range;
  std::vector<Piece> pieces;
};

std::vector<Parcel> parcels_of(std::span<const HeldState> states) {
  std::vector<Parcel> parcels;
  for (const auto& [chains, point_offset] : states) {
    for (const Range bytes : chains->state()) {
      for (i64 offset = bytes.first; offset < bytes.last; offset += kParcelBytes) {
        const i64 size = std::min(kParcelBytes, bytes.last - offset);
        const i64 first = point_offset + offset;
        if (parcels.empty() || parcels.back().range.last != first ||
            parcels.back().range.size() + size > kParcelBytes) {
          parcels.push_back({{first, first}, {}});
        }
        parcels.back().range.last += size;
        parcels.back().pieces.push_back({chains, offset, size});
      }
    }
  }
  return parcels;
}

}  // namespace

void save_states(const World& world, std::span<const HeldState> states, const WriteState& write) {
  DeferredError error;
  std::vector<std::byte> bytes;
  for (const Parcel& parcel : parcels_of(states)) {
    bytes.resize(parcel.range.size());
    error.attempt([&] { parcel.for_each_piece(bytes, std::mem_fn(&Chains::save)); });
    if (world.is_root()) {
      error.attempt([&] { write(parcel.range.first, bytes); });
    } else {
      send_range(world, parcel.range);
      world.send(0, bytes);
    }
  }
  if (world.is_root()) {
    serve_ranges(world, [&](int rank, i64 offset, std::span<std::byte> theirs) {
      world.receive(rank, theirs);
      error.attempt([&] { write(offset, theirs); });
    });
  } else {
    send_range(world, {});
  }
  error.share(world);
}

void load_states(const World& world, std::span<const HeldState> states, const ReadState& read) {
  DeferredError error;
  std::vector<std::byte> bytes;
  for (const Parcel& parcel : parcels_of(states)) {
    bytes.resize(parcel.range.size());
    if (world.is_root()) {
      error.attempt([&] { read(parcel.range.first, bytes); });
    } else {
      send_range(world, parcel.range);
      world.receive(0, bytes);
    }
    error.attempt([&] { parcel.for_each_piece(bytes, std::mem_fn(&Chains::load)); });
  }
  if (world.is_root()) {
    serve_ranges(world, [&](int rank, i64 offset, std::span<std::byte> theirs) {
      error.attempt([&] { read(offset, theirs); });
      world.send(rank, theirs);
    });
  } else {
    send_range(world, {});
  }
  error.share(world);
}

}  // namespace ergodic
