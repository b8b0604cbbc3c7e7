#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "analysis/autocovariance.h"
#include "analysis/groups.h"
#include "analysis/report/page.h"
#include "analysis/report/plot.h"
#include "analysis/report/report.h"
#include "analysis/sorted_draws.h"

namespace ergodic::report {
namespace {

using Chains = std::vector<std::span<const double>>;

constexpr size_t kChainsShown = 8;

/// The first chains, and among them one that is stuck.
std::vector<size_t> chains_to_show(size_t chains, const Diagnostics& figures) {
  std::vector<size_t> shown(std::min(chains, kChainsShown));
  std::iota(shown.begin(), shown.end(), 0);
  if (figures.first_stuck_chain >= i64(shown.size())) shown.back() = figures.first_stuck_chain;
  return shown;
}

std::string traces(const Chains& chains, const std::vector<size_t>& shown) {
  const size_t stride = ceil_div(std::ssize(std::ranges::max(chains, {}, std::ranges::size)), 200);
  Plot plot(fmt::format("Trace{}{}", shown.size() < chains.size() ? fmt::format(" of {} chains", shown.size()) : "",
                        stride > 1 ? fmt::format(", one draw in {}", stride) : ""),
            "draw");
  for (size_t i = 0; i < shown.size(); ++i) {
    Numbers x;
    Numbers y;
    for (size_t draw = 0; draw < chains[shown[i]].size(); draw += stride) {
      x.push_back(double(draw));
      y.push_back(chains[shown[i]][draw]);
    }
    plot.line(x, y, colour(i));
  }
  return plot.html();
}

/// Tied draws are spread evenly over the bins that their ranks cover.
std::string ranks(const Chains& chains, const std::vector<size_t>& shown, const Numbers& sorted) {
  constexpr size_t kBins = 20;
  const auto share_at = [&](Numbers::const_iterator place) {
    return double(place - sorted.begin()) / double(sorted.size());
  };
  Plot plot("Ranks by chain: flat if the chains agree", "rank, as a share");
  Numbers edges;
  for (size_t bin = 0; bin <= kBins; ++bin) edges.push_back(double(bin) / kBins);
  for (size_t i = 0; i < shown.size(); ++i) {
    const auto chain = chains[shown[i]];
    const auto share_where = [&](const auto& holds) {
      return double(std::ranges::count_if(chain, holds)) / double(chain.size());
    };
    Numbers heights;
    for (double before = 0; const double edge : std::span(edges).subspan(1)) {
      const double cut = sorted[std::min(size_t(edge * double(sorted.size())), sorted.size() - 1)];
      const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), cut);
      const double below = share_where([&](double x) { return x < cut; }) +
                           share_where([&](double x) { return x == cut; }) * (edge - share_at(first)) /
                               (share_at(last) - share_at(first));
      heights.push_back((below - std::exchange(before, below)) * kBins);
    }
    plot.histogram(edges, heights, colour(i), false);
  }
  plot.line({0, 1}, {1, 1}, kInk, true);
  plot.line({0, 0}, {0, 2}, "none");
  return plot.html();
}

std::string autocorrelation(const Draws& draws, double time) {
  const i64 lags = std::min(draws.length / 2, std::max<i64>(20, std::llround(std::fmin(4 * time, 1e9))));
  Autocovariance covariance(Series::halves(draws));
  Numbers x;
  Numbers y;
  for (i64 lag = 0; lag < lags; lag += ceil_div(lags, 150)) {
    x.push_back(double(lag));
    y.push_back(covariance(lag) / covariance(0));
  }
  Plot plot("Autocorrelation", "lag");
  plot.line({0, double(std::max<i64>(lags, 1) - 1)}, {0, 0}, kInk, true);
  plot.line(x, y, colour(0));
  return plot.html();
}

/// The band is the final error, scaled to the draws so far.
std::string running_mean(const Chains& chains, const Estimate& estimate, double total_draws) {
  const auto longest = std::ssize(std::ranges::max(chains, {}, std::ranges::size));
  Numbers x;
  std::array<Numbers, 3> lines;
  double sum = 0;
  double count = 0;
  for (i64 step = 0; step < 100; ++step) {
    const Range draws = Range{0, longest}.part(step, 100);
    for (const auto chain : chains) {
      const Range some = draws.within({0, std::ssize(chain)});
      if (some.empty()) continue;
      sum += sum_of_powers(chain.subspan(some.first, some.size()), estimate.value, 1);
      count += double(some.size());
    }
    if (draws.empty() || step < 2) continue;
    x.push_back(double(draws.last));
    const double reach = 1.96 * estimate.error * std::sqrt(total_draws / count);
    for (int side = 0; side < 3; ++side)
      lines.at(side).push_back(estimate.value + sum / count + (side == 1 ? 0 : (side - 1) * reach));
  }
  Plot plot(estimate.reliable ? "Running mean, with its 95% band" : "Running mean; its error is unreliable",
            "draws per chain");
  if (estimate.reliable) plot.band(x, lines[0], lines[2], colour(0));
  plot.line(x, lines[1], colour(0));
  if (estimate.exact) {
    plot.line({0, double(longest)}, {*estimate.exact, *estimate.exact}, kInk, true);
    plot.legend("exact", kInk);
  }
  return plot.html();
}

}  // namespace

std::string plot_variable(const PointSummary& point, const Estimate& estimate) {
  const auto& names = point.pool.info().variables;
  const auto groups = point.pool.read(std::ranges::find(names, estimate.name) - names.begin());
  const Chains chains = chains_of(groups);
  if (chains.empty()) return "";
  const Diagnostics& figures = estimate.diagnostics.value();
  const auto shown = chains_to_show(chains.size(), figures);
  if (!(figures.sd > 0)) return grid(traces(chains, shown));
  const Draws& longest = *std::ranges::max_element(groups, {}, &Draws::length);
  const auto draws = double(point.total_draws);
  return grid(traces(chains, shown) + ranks(chains, shown, SortedDraws(joined(groups)).values) +
              autocorrelation(longest, draws / figures.ess_mean) + running_mean(chains, estimate, draws));
}

}  // namespace ergodic::report
