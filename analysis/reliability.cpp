#include "analysis/reliability.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ergodic {
namespace {

// Both as Vehtari et al. 2021 recommend.
constexpr double kLargestRhat = 1.01;
constexpr double kLeastEffectiveSize = 400;

/// The next of 10, 20, 50, 100 and so on.
i64 round_count(double count) {
  for (i64 decade = 10;; decade *= 10) {
    for (const i64 leading : {1, 2, 5}) {
      if (double(leading * decade) >= std::min(count, 1e15)) return leading * decade;
    }
  }
}

}  // namespace

void void_estimate(Estimate& estimate, PointSummary& point, const std::string& code, const std::string& reason,
                   double factor) {
  estimate.reliable = false;
  const i64 needed = round_count(std::max(factor, 2.0) * double(std::max<i64>(point.draws, 1)));
  point.warnings.push_back(
      {code, estimate.name, fmt::format("{}; run longer, with --draws {} or more", reason, needed), needed});
}

void judge_variable(Estimate& estimate, PointSummary& point, bool is_bounded) {
  const Diagnostics& figures = estimate.diagnostics.value();
  const auto too_few = [&](const std::string& reason, double factor) {
    void_estimate(estimate, point, "too-few-draws", reason, factor);
  };
  if (figures.non_finite > 0) {
    estimate.reliable = false;
    point.warnings.push_back(
        {"non-finite", estimate.name, fmt::format("{} draws are NaN or infinite", figures.non_finite)});
    return;
  }
  if (point.draws < 12)
    return too_few(fmt::format("{} draws per chain are too few to judge", point.draws),
                   1000.0 / double(point.draws + 1));
  if (std::isnan(figures.ess_mean)) return too_few("it never changed, so its error is unknown", 100);

  if (!is_bounded && figures.pareto_k > 0.5) {
    estimate.reliable = estimate.has_error = false;
    point.warnings.push_back({"heavy-tails", estimate.name,
                              fmt::format("its {} looks infinite (Pareto k {:.2f}), so the mean has no error bar; use "
                                          "its quantiles, or a transform such as its log",
                                          figures.pareto_k > 1 ? "mean" : "variance", figures.pareto_k)});
  }
  if (!(figures.rhat <= kLargestRhat)) {
    // R-hat squared falls towards 1 as the inverse of the length.
    const double factor = std::fmin(2 * (figures.rhat * figures.rhat - 1) / (kLargestRhat * kLargestRhat - 1), 1000);
    void_estimate(estimate, point, "not-converged", fmt::format("the chains disagree (R-hat {:.3f})", figures.rhat),
                  factor);
  }
  if (const double size = std::min(figures.ess_mean, figures.ess_bulk); size < kLeastEffectiveSize) {
    too_few(fmt::format("the draws are worth only {:.0f} independent ones", size), 1.5 * kLeastEffectiveSize / size);
  } else if (figures.events < kLeastEvents && estimate.has_error) {
    too_few(
        fmt::format("its spread rests on rare events, of which the run saw about {:.0f}", std::ceil(figures.events)),
        2 * kLeastEvents / figures.events);
  }
}

void inherit_doubt(Estimate& estimate, const Estimate& basis, PointSummary& point) {
  if (basis.reliable || !estimate.reliable) return;
  estimate.reliable = false;
  Warning warning = *std::ranges::find(point.warnings, basis.name, &Warning::variable);
  warning.variable = estimate.name;
  if (warning.basis.empty()) warning.basis = basis.name;
  point.warnings.push_back(warning);
}

}  // namespace ergodic
