#pragma once

#include <optional>
#include <string>

#include "lib/core/integers.h"
#include "lib/core/json.h"

namespace ergodic {

struct Warning {
  std::string code;
  std::string variable;  ///< empty if it concerns the whole point
  std::string message;
  std::optional<i64> draws_needed{};  ///< per chain, as far as this run can tell
  std::string basis{};                ///< the variable whose fault this is, if another
};

inline Json to_json(const Warning& warning) {
  Json json = {
      {"code", warning.code},
      {"variable", warning.variable.empty() ? Json() : Json(warning.variable)},
      {"message", warning.basis.empty() ? warning.message : "it rests on " + warning.basis + ": " + warning.message}};
  if (warning.draws_needed) json["draws_needed"] = *warning.draws_needed;
  return json;
}

}  // namespace ergodic
