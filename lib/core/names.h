#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/core/integers.h"

namespace ergodic {

/// Numbers distinct names in the order of their first appearance. A chain may have millions, for which a
/// std::unordered_map is much slower and larger than this open table.
class Names {
 public:
  size_t add(std::string_view name) {
    if (2 * names_.size() >= slots_.size()) grow();
    u32& slot = slots_[place_of(name)];
    if (slot == kFree) {
      slot = u32(names_.size());
      names_.emplace_back(name);
    }
    return slot;
  }

  std::optional<size_t> find(std::string_view name) const {
    const u32 slot = slots_.empty() ? kFree : slots_[place_of(name)];
    return slot == kFree ? std::nullopt : std::optional<size_t>(slot);
  }

  size_t size() const { return names_.size(); }
  const std::vector<std::string>& all() const { return names_; }

 private:
  static constexpr u32 kFree = ~0U;

  /// The slot that holds the name, or would.
  size_t place_of(std::string_view name) const {
    const size_t mask = slots_.size() - 1;
    size_t place = std::hash<std::string_view>()(name) & mask;
    while (slots_[place] != kFree && names_[slots_[place]] != name) place = (place + 1) & mask;
    return place;
  }

  void grow() {
    slots_.assign(slots_.empty() ? 8 : 4 * slots_.size(), kFree);
    for (u32 number = 0; number < names_.size(); ++number) slots_[place_of(names_[number])] = number;
  }

  std::vector<u32> slots_;  // a power of two of them
  std::vector<std::string> names_;
};

}  // namespace ergodic
