#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "lib/io/run_data.h"

namespace ergodic {

/// The first four moments of a variable over some draws.
class Moments {
 public:
  explicit Moments(double centre) : centre_(centre) {}

  void add(std::span<const double> values);
  void add(const Moments& other, double weight = 1);

  /// The mean of x^power.
  double raw(int power) const;

  /// With the divisor n.
  double variance() const;

 private:
  double centre_;                 // near the mean, against cancellation
  std::array<double, 5> sums_{};  // of powers of the distance from it
};

/// Standard errors of functions of moments, from leaving out one block of draws at a time (Künsch 1989).
class Jackknife {
 public:
  /// Takes one Moments per variable.
  using Function = std::function<double(std::span<const Moments>)>;

  struct Result {
    double value = 0;
    double error = 0;
  };

  /// Variables must come with the same chains and lengths.
  void add_variable(std::span<const Draws> groups, double mean);

  Result estimate(const Function& function, double effective_size) const;

  /// The blocks are fewer, and so longer, the smaller the effective sample size is.
  static i64 blocks_for(double effective_size);

  /// From the values that leave out one block each.
  static double error_of(std::span<const double> values);

 private:
  static constexpr i64 kMostBlocks = 256;

  std::vector<Moments> totals_;
  std::vector<std::vector<Moments>> blocks_;  // by variable
};

}  // namespace ergodic
