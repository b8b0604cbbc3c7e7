// Error bars over many seeds.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/enumeration.h"
#include "tests/support/in_process.h"

namespace ergodic {
namespace {

constexpr int kSeeds = 1000;

void expect_coverage(const char* size, double beta, const std::string& more) {
  const ising::System system{ising::Lattice::parse(size), beta};
  const auto exact = testing::enumerate(system);
  std::map<std::string, double> covered;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    const auto summary =
        testing::summarize_ising(fmt::format("{} {} --seed {}", testing::options_of(system), more, seed));
    for (const auto& [name, value] : exact) {
      covered[name] += std::abs(summary.find(name)->value - value) <= 1.96 * summary.find(name)->error ? 1 : 0;
    }
  }
  for (const auto& [name, count] : covered) EXPECT_NEAR(count / kSeeds, 0.95, 0.025) << name;
}

TEST(Coverage, AtHighTemperature) { expect_coverage("3x5", 0.25, "--chains 4 --draws 1000"); }

TEST(Coverage, AtTheCriticalPointWithoutThinning) {
  expect_coverage("4x4", 0.44068679350977147, "--draws 2000 --thin 1");
}

TEST(Coverage, WhenStoppingAtAPrecision) { expect_coverage("4x4", 0.4, "--target-error energy=0.007"); }

/// The correlation of two series of nearly independent draws, in standard errors.
double correlation_score(std::span<const double> x, std::span<const double> y) {
  const double mean_x = mean_of(x);
  const double mean_y = mean_of(y);
  double sum = 0;
  for (size_t i = 0; i < x.size(); ++i) sum += (x[i] - mean_x) * (y[i] - mean_y);
  return sum / std::sqrt(variance_of(x) * variance_of(y) * double(x.size()));
}

TEST(Independence, OfChainsInAWordAndOfNeighbouringSeedsAndPoints) {
  std::vector<Draws> all;
  for (const int seed : {1, 2}) {
    const auto run = testing::run_ising(
        fmt::format("--size 6x6,6x6 --boundary free --beta 0.3 --chains 40 --draws 2000 --thin 20 --seed {}", seed));
    for (size_t point = 0; point < 2; ++point) all.push_back(run->read(point, 0));
  }
  std::vector<double> scores;
  for (i64 a = 0; a < 160; ++a) {
    for (i64 b = 0; b < a; ++b)
      scores.push_back(correlation_score(all[a / 40].chain(a % 40), all[b / 40].chain(b % 40)));
  }
  const auto pairs = double(scores.size());
  EXPECT_NEAR(mean_of(scores), 0, 4.5 / std::sqrt(pairs));
  EXPECT_NEAR(variance_of(scores), 1, 4.5 * std::sqrt(2 / pairs));
}

}  // namespace
}  // namespace ergodic
