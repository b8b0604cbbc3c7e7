#include "analysis/precision.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "analysis/ess.h"
#include "analysis/model_analysis.h"
#include "analysis/reliability.h"
#include "analysis/summary.h"
#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic {
namespace {

class PrecisionRule final : public StopRule {
 public:
  explicit PrecisionRule(Target target) : target_(std::move(target)) {}

  i64 next_check(i64 draws) const override {
    constexpr i64 kFirstCheck = 256;
    return draws < kFirstCheck ? kFirstCheck : round_up(draws + 1, i64(std::bit_floor(u64(draws))) / 4);
  }

  bool is_met(const RunData& run, size_t point) const override {
    if (const auto judge = ModelAnalysis::of(run.info.model).meets_target) {
      if (const auto verdict = judge({&run, point}, target_.name, target_.error)) return *verdict;
    }
    // A variable's error costs little to find, and fails most checks by itself.
    const auto& variables = run.info.variables;
    if (const auto found = std::ranges::find(variables, target_.name); found != variables.end()) {
      const Draws draws = run.read(point, found - variables.begin());
      const double error = std::sqrt(variance_of(draws.values) / effective_sample_size(Series::halves(draws)));
      if (!(error <= target_.error)) return false;
    } else if (is_far_from_target({&run, point})) {
      return false;
    }
    return meets_target(*summarize_point({&run, point}).find(target_.name), target_.error);
  }

 private:
  /// A summary of all draws at every check would cost more than the sampling. That of the last sixteenth has four
  /// times the error, give or take a tenth if it is reliable; a wrong guess costs only a later stop.
  bool is_far_from_target(Source source) const {
    if (source.total_draws() < 100'000) return false;
    source.discarded = source.draws() - source.draws() / 16;
    const Estimate estimate = *summarize_point(source).find(target_.name);
    return estimate.reliable && estimate.error > 4 * 1.2 * target_.error;
  }

  Target target_;
};

}  // namespace

std::unique_ptr<StopRule> make_precision_rule(const Target& target, const RunInfo& run) {
  const auto names = ModelAnalysis::of(run.model).target_names(run);
  if (std::ranges::count(names, target.name) == 0) {
    refuse("--target-error: '{}' is not one of {}", target.name, format_list(names, 20));
  }
  return std::make_unique<PrecisionRule>(target);
}

}  // namespace ergodic
