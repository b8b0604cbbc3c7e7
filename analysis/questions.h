#pragma once

#include <string>
#include <vector>

#include "lib/core/integers.h"

namespace ergodic {

/// What a user may ask beyond the usual summary, as the options of `analyze` give it.
struct Questions {
  bool operator==(const Questions&) const = default;

  std::vector<std::string> select;
  i64 discard = 0;
  i64 superchains = 0;
  std::vector<std::string> derive;
  std::vector<std::string> p_values;
  std::vector<double> reweight;
};

}  // namespace ergodic
