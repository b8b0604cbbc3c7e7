#include "analysis/precision.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "analysis/ess.h"
#include "analysis/reliability.h"
#include "analysis/rhat.h"
#include "analysis/summary.h"
#include "lib/core/error.h"

namespace ergodic {

PrecisionRule::PrecisionRule(Target target, const RunInfo& run) : target_(std::move(target)) {
  const auto names = estimate_names(run);
  if (std::ranges::count(names, target_.name) == 0) {
    refuse("--target-error: '{}' is not one of {}", target_.name, fmt::join(names, ", "));
  }
}

i64 PrecisionRule::next_check(i64 draws) const {
  constexpr i64 kFirstCheck = 256;
  return draws < kFirstCheck ? kFirstCheck : round_up(draws + 1, i64(std::bit_floor(u64(draws))) / 4);
}

bool PrecisionRule::is_met(const RunData& run, size_t point) const {
  // A variable's error costs little to find, and fails most checks by itself.
  const auto& variables = run.info.variables;
  if (const auto found = std::ranges::find(variables, target_.name); found != variables.end()) {
    const Draws draws = run.read(point, found - variables.begin());
    const double error = std::sqrt(variance_of(draws.values) / effective_sample_size(split_chains(draws)));
    if (!(error <= target_.error)) return false;
  }
  return meets_target(*summarize_point(run, point).find(target_.name), target_.error);
}

}  // namespace ergodic
