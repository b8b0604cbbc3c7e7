#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "lib/run/model.h"

namespace ergodic {

/// One chain whose state is a few pieces of plain memory, of a fixed size.
class PlainChain : public Chains {
 public:
  explicit PlainChain(Range bytes) : bytes_(bytes) {}
  PlainChain(i64 chain, i64 state_bytes) : bytes_{chain * state_bytes, (chain + 1) * state_bytes} {}

  std::vector<Range> state() const final { return {bytes_}; }

  void save(i64 offset, std::span<std::byte> bytes) final {
    for_each_overlap(offset, bytes, [](auto mine, auto theirs) { std::ranges::copy(mine, theirs.begin()); });
  }

  void load(i64 offset, std::span<const std::byte> bytes) final {
    for_each_overlap(offset, bytes, [](auto mine, auto theirs) { std::ranges::copy(theirs, mine.begin()); });
  }

 protected:
  /// In the order of the checkpoint. They fill the chain's bytes.
  virtual std::vector<std::span<std::byte>> parts() = 0;

  template <class Value>
  static std::span<std::byte> bytes_of(Value& value) {
    static_assert(std::is_trivially_copyable_v<Value>);
    return std::as_writable_bytes(std::span(&value, 1));
  }

 private:
  template <class Bytes, class Copy>
  void for_each_overlap(i64 offset, Bytes bytes, Copy copy) {
    i64 first = bytes_.first;
    for (const auto part : parts()) {
      const Range both = Range{first, first + std::ssize(part)}.within({offset, offset + std::ssize(bytes)});
      if (!both.empty())
        copy(part.subspan(both.first - first, both.size()), bytes.subspan(both.first - offset, both.size()));
      first += std::ssize(part);
    }
  }

  Range bytes_;
};

}  // namespace ergodic
