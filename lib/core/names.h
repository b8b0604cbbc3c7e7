#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ergodic {

/// Numbers distinct names in the order of their first appearance.
class Names {
 public:
  size_t add(std::string_view name) {
    if (const auto known = find(name)) return *known;
    numbers_.emplace(name, names_.size());
    names_.emplace_back(name);
    return names_.size() - 1;
  }

  std::optional<size_t> find(std::string_view name) const {
    const auto found = numbers_.find(name);
    return found == numbers_.end() ? std::nullopt : std::optional(found->second);
  }

  size_t size() const { return names_.size(); }
  const std::vector<std::string>& all() const { return names_; }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::unordered_map<std::string, size_t, Hash, std::equal_to<>> numbers_;
  std::vector<std::string> names_;
};

}  // namespace ergodic
