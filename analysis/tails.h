#pragma once

#include <span>
#include <vector>

namespace ergodic {

/// The outermost draws on both sides.
class Tails {
 public:
  explicit Tails(std::span<const double> ascending);

  /// The shape k of a generalised Pareto law that is fitted to the heavier tail (Zhang and Stephens 2009; Vehtari et
  /// al. 2024). Moments of order 1 / k and above are infinite. Undefined where the tails are too short or too tied to
  /// fit.
  double pareto_shape(double effective_size) const;

 private:
  double count_;
  std::vector<double> ends_;  // ascending
};

}  // namespace ergodic
