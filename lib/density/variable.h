#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace ergodic {

/// One coordinate of a density or of a chain.
struct Variable {
  static constexpr double kUnbounded = std::numeric_limits<double>::infinity();

  /// From NAME[=START][:LOW:HIGH].
  static Variable parse(std::string_view text);

  /// Refuses bounds or a start that leave it no value.
  void check() const;

  bool is_bounded() const { return low > -kUnbounded || high < kUnbounded; }

  /// Kernels move on the whole real line. A bounded real variable is reached through a logarithm or a logit, and an
  /// integer by rounding. Returns the logarithm of the Jacobian, or minus infinity outside the bounds.
  double from_free(double free, double& value) const;
  double to_free(double value) const;

  std::string name;
  std::optional<double> start{};
  double low = -kUnbounded;
  double high = kUnbounded;
  bool is_integer = false;
};

}  // namespace ergodic
