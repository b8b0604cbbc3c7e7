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

void compare_chains(Estimate& estimate, PointSummary& point) {
  const double rhat = estimate.diagnostics.value().rhat;
  if (rhat <= kLargestRhat) return;
  // R-hat squared falls towards 1 as the inverse of the length.
  const double factor = std::fmin(2 * (rhat * rhat - 1) / (kLargestRhat * kLargestRhat - 1), 1000);
  void_estimate(
      estimate, point, "not-converged",
      fmt::format("the {} disagree (R-hat {:.3f})", point.chains > 1 ? "chains" : "halves of the chain", rhat), factor);
}

/// With M chains in each, nested R-hat squared settles at no more than 1 + 1 / M, give or take its noise.
void compare_superchains(Estimate& estimate, PointSummary& point) {
  const Diagnostics& figures = estimate.diagnostics.value();
  const auto groups = double(figures.superchains);
  const double limit = std::sqrt(1 + groups / double(point.chains) * (1 + 3 * std::sqrt(2 / (groups - 1))));
  if (figures.rhat_nested <= limit) return;
  estimate.reliable = false;
  point.warnings.push_back(
      {"not-converged", estimate.name,
       fmt::format("the superchains disagree (nested R-hat {:.3f}, above {:.3f}); use a longer warm-up",
                   figures.rhat_nested, limit)});
}

}  // namespace

void void_estimate(Estimate& estimate, PointSummary& point, const std::string& code, const std::string& reason,
                   double factor) {
  estimate.reliable = false;
  const i64 needed = round_count(std::max(factor, 2.0) * double(std::max<i64>(point.draws, 1)));
  point.warnings.push_back(
      {code, estimate.name,
       fmt::format(fmt::runtime(point.pool.info().model == kForeignModel ? "{}; try {} draws per chain or more"
                                                                         : "{}; run longer, with --draws {} or more"),
                   reason, needed),
       needed});
}

void judge_variable(Estimate& estimate, PointSummary& point, Premises premises) {
  const Diagnostics& figures = estimate.diagnostics.value();
  const auto too_few = [&](const std::string& reason, double factor) {
    void_estimate(estimate, point, "too-few-draws", reason, factor);
  };
  const auto reject = [&](const char* code, const std::string& reason) {
    estimate.reliable = false;
    point.warnings.push_back({code, estimate.name, reason});
  };
  if (figures.non_finite > 0) {
    return reject("non-finite",
                  fmt::format("{} NaN or infinite, first at {}",
                              figures.non_finite == 1 ? "1 draw is" : fmt::format("{} draws are", figures.non_finite),
                              point.pool.describe(figures.first_non_finite_chain, figures.first_non_finite_draw)));
  }
  if (figures.sd == 0) return too_few("it is constant in these draws, so its error, ESS and R-hat are unknown", 100);
  const bool has_many_chains = premises.has_superchains || (point.chains >= 100 && point.draws >= 4);
  if (std::isnan(figures.ess_mean) || (point.draws < 12 && !has_many_chains)) {
    return too_few(fmt::format("{} draws per chain are too few to judge", point.draws),
                   1000.0 / double(point.draws + 1));
  }
  if (figures.stuck_chains > 0) {
    reject("stuck-chain",
           fmt::format("{} never moves{}", point.pool.describe(figures.first_stuck_chain),
                       figures.stuck_chains > 1 ? fmt::format(", nor do {} more", figures.stuck_chains - 1) : ""));
  }
  if (!premises.is_bounded && figures.pareto_k > 0.5) {
    estimate.has_error = false;
    reject("heavy-tails", fmt::format("its {} looks infinite (Pareto k {:.2f}), so the mean has no error bar; use its "
                                      "quantiles, or a transform such as its log",
                                      figures.pareto_k > 1 ? "mean" : "variance", figures.pareto_k));
  }
  premises.has_superchains ? compare_superchains(estimate, point) : compare_chains(estimate, point);
  const double size = premises.has_superchains ? figures.ess_mean : std::fmin(figures.ess_mean, figures.ess_bulk);
  if (size < kLeastEffectiveSize) {
    too_few(fmt::format("the draws are worth only {:.0f} independent ones", size), 1.5 * kLeastEffectiveSize / size);
  } else if (figures.events < kLeastEvents && estimate.has_error) {
    too_few(
        fmt::format("its spread rests on rare events, of which the run saw about {:.0f}", std::ceil(figures.events)),
        2 * kLeastEvents / figures.events);
  }
  if (figures.is_capped != 0) {
    point.warnings.push_back(
        {"ess-capped", estimate.name,
         "the draws are antithetic, and the ESS was capped at n log10 n; the true error may be smaller"});
  }
}

void inherit_doubt(Estimate& estimate, const Estimate& basis, PointSummary& point) {
  if (basis.reliable || !estimate.reliable) return;
  estimate.reliable = false;
  Warning warning = *std::ranges::find(point.warnings, basis.name, &Warning::variable);
  warning.variable = estimate.name;
  estimate.has_error = basis.has_error;
  if (warning.basis.empty()) warning.basis = basis.name;
  point.warnings.push_back(warning);
}

}  // namespace ergodic
