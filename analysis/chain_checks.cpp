#include "analysis/chain_checks.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include "analysis/groups.h"

namespace ergodic {

void find_non_finite(std::span<const Draws> groups, Diagnostics& result) {
  const auto chains = chains_of(groups);
  for (i64 chain = 0; chain < std::ssize(chains); ++chain) {
    for (i64 draw = 0; draw < std::ssize(chains[chain]); ++draw) {
      if (std::isfinite(chains[chain][draw]) || result.non_finite++ > 0) continue;
      result.first_non_finite_chain = chain;
      result.first_non_finite_draw = draw;
    }
  }
}

void find_stuck_chains(std::span<const Draws> groups, Diagnostics& result) {
  const auto chains = chains_of(groups);
  const auto is_frozen = [](std::span<const double> chain) {
    return std::ranges::adjacent_find(chain, std::not_equal_to()) == chain.end();
  };
  if (std::ranges::none_of(chains, is_frozen)) return;
  double changes = 0;
  double chances = 0;
  for (const auto chain : chains) {
    if (is_frozen(chain)) continue;
    for (size_t i = 1; i < chain.size(); ++i) changes += double(chain[i] != chain[i - 1]);
    chances += double(chain.size() - 1);
  }
  for (i64 chain = 0; chain < std::ssize(chains); ++chain) {
    const double expected = changes / chances * double(chains[chain].size() - 1);
    const bool should_have_moved = expected >= 30 || (expected >= 7 && changes > 0.95 * chances);
    if (should_have_moved && is_frozen(chains[chain]) && result.stuck_chains++ == 0) result.first_stuck_chain = chain;
  }
}

void compare_chain_means(std::span<const Draws> groups, i64 superchains, Diagnostics& result) {
  constexpr i64 kLeastChains = 16;
  const auto chains = chains_of(groups);
  const auto count = std::ssize(chains);
  if (count < kLeastChains && superchains == 0) return;
  std::vector<double> means;
  std::vector<double> variances;
  std::vector<double> lengths;
  for (const auto chain : chains) {
    means.push_back(mean_of(chain));
    variances.push_back(chain.size() > 1 ? variance_of(chain) : 0);
    lengths.push_back(double(chain.size()));
  }
  result.mcse_between = error_between(means, lengths, result.mean);

  result.superchains = superchains > 0 ? superchains : i64(std::sqrt(double(count)));
  std::vector<double> outer_means;
  std::vector<double> outer_variances;
  for (i64 group = 0; group < result.superchains; ++group) {
    const Range members = Range{0, count}.part(group, result.superchains);
    const auto some = std::span(means).subspan(members.first, members.size());
    outer_means.push_back(mean_of(some));
    outer_variances.push_back((some.size() > 1 ? variance_of(some) : 0) +
                              mean_of(std::span(variances).subspan(members.first, members.size())));
  }
  result.rhat_nested = std::sqrt(1 + variance_of(outer_means) / mean_of(outer_variances));
  if (superchains == 0) return;
  // Chains that share a start are not independent.
  const std::vector<double> equal(outer_means.size(), 1);
  result.mcse_between = std::fmax(result.mcse_between, error_between(outer_means, equal, mean_of(outer_means)));
}

}  // namespace ergodic
