#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/density/variable.h"
#include "lib/random/random.h"

namespace ergodic {

/// A log density that is called through a pointer. It does not own the function.
class LogDensity {
 public:
  template <class Function>
  LogDensity(const Function& function)  // NOLINT(*-explicit-*)
      : function_(&function), call_([](const void* f, std::span<const double> x) -> double {
          return (*static_cast<const Function*>(f))(x);
        }) {}

  double operator()(std::span<const double> x) const { return call_(function_, x); }

 private:
  const void* function_;
  double (*call_)(const void*, std::span<const double>);
};

/// One chain on a density, with what it has learnt of it.
///
/// Its free coordinates are `centre + shape * white`, where `shape` is lower triangular. Warm-up makes `white` have
/// mean 0 and unit covariance, as nearly as it can.
struct Walker {
  void fields(auto& keep) {
    keep(values, free, white, centre, shape, scales, sums, products, log_density, jump_rate, acceptance, lessons,
         in_window);
  }

  std::vector<double> values;
  std::vector<double> free;
  std::vector<double> white;
  std::vector<double> centre;
  std::vector<double> shape;  ///< column after column
  std::vector<double> scales;
  std::vector<double> sums;      ///< of `white`, over this window of the warm-up
  std::vector<double> products;  ///< likewise, about the running mean
  double log_density = 0;        ///< of the free coordinates
  double jump_rate = 0;
  double acceptance = 0;  ///< in the last step
  i64 lessons = 0;        ///< steps of warm-up
  i64 in_window = 0;

  std::vector<double> scratch;
};

/// The Metropolis-Hastings kernels; docs/models.md describes them.
class Kernel {
 public:
  Kernel() = default;

  /// Refuses an unknown name, and variables that have no room.
  Kernel(const std::string& name, std::vector<Variable> variables);

  const std::vector<Variable>& variables() const { return variables_; }
  i64 least_warmup() const;
  i64 thin() const;

  Walker start(LogDensity density, Random& random) const;
  void step(Walker& walker, LogDensity density, Random& random, bool learns) const;

 private:
  enum Kind { kAdaptive, kRandomWalk, kIndependence, kSlice };
  class Step;

  Kind kind_ = kAdaptive;
  std::vector<Variable> variables_;
  bool is_plain_ = true;  // whether the free coordinates are the values
};

}  // namespace ergodic
