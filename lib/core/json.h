#pragma once

#include <nlohmann/json.hpp>
#include <optional>

namespace ergodic {
using Json = nlohmann::ordered_json;

/// Adds a key that is known to be new, without the search that makes large objects slow. `most` is the size to come.
inline void append(Json& object, std::string key, Json value, size_t most) {
  auto& members = object.get_ref<Json::object_t&>();
  members.reserve(most);
  members.emplace_back(std::move(key), std::move(value));
}

/// Unlike Json::dump, it takes names that are not UTF-8.
inline std::string dumped(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}
}  // namespace ergodic

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(ergodic::Json& json, const std::optional<T>& value) {
    json = value ? ergodic::Json(*value) : ergodic::Json();
  }
  static void from_json(const ergodic::Json& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.get<T>());
  }
};
