#pragma once

#include <stdexcept>

namespace ergodic {

/// A fault in the command or its input, which the user can mend.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ergodic
