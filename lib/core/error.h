#pragma once

#include <fmt/format.h>

#include <exception>
#include <stdexcept>
#include <utility>

#include "lib/core/usage_error.h"

namespace ergodic {

enum ExitStatus { kDone = 0, kFailed = 1, kBadUsage = 2, kResumable = 75 };

/// Work was given up at a signal, and nothing was lost.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw UsageError(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw std::runtime_error(fmt::format(format, std::forward<Args>(args)...));
}

/// Tells the user something on standard error.
template <class... Args>
void remark(fmt::format_string<Args...> format, Args&&... args) {
  fmt::print(stderr, "ergodic: {}\n", fmt::format(format, std::forward<Args>(args)...));
}

inline ExitStatus exit_status_of(const std::exception& error) {
  if (dynamic_cast<const Stopped*>(&error) != nullptr) return kResumable;
  return dynamic_cast<const UsageError*>(&error) != nullptr ? kBadUsage : kFailed;
}

}  // namespace ergodic
