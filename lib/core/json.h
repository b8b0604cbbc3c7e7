#pragma once

#include <nlohmann/json.hpp>
#include <optional>

namespace ergodic {
using Json = nlohmann::ordered_json;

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
