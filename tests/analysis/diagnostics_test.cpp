#include "analysis/diagnostics.h"

#include <gtest/gtest.h>

#include "analysis/autocovariance.h"
#include "analysis/jackknife.h"
#include "analysis/ranks.h"
#include "tests/support/series.h"

namespace ergodic {
namespace {

using testing::autoregression;

Diagnostics diagnose_one(const Draws& draws) { return diagnose({&draws, 1}); }

TEST(Autocovariance, IsItsDefinitionAtEveryLag) {
  const Draws draws = autoregression(11, 2501, 0.9);
  Autocovariance covariance({draws.chains, draws.length, [&](i64 chain, i64 first, std::span<double> values) {
                               std::copy_n(&draws.chain(chain)[first], values.size(), values.begin());
                             }});
  for (i64 lag = 0; lag < draws.length; ++lag) {
    double sum = 0;
    for (i64 chain = 0; chain < draws.chains; ++chain) {
      const auto x = draws.chain(chain);
      const double mean = mean_of(x);
      for (i64 i = lag; i < draws.length; ++i) sum += (x[i] - mean) * (x[i - lag] - mean);
    }
    ASSERT_NEAR(covariance(lag), sum / double(draws.values.size()), 1e-13) << lag;
  }
}

TEST(Diagnostics, EffectiveSizeOfAnAutoregression) {
  for (const double correlation : {-0.3, 0.0, 0.9, 0.99}) {
    const double expected = 8e5 * (1 - correlation) / (1 + correlation);
    const Diagnostics figures = diagnose_one(autoregression(8, 100'000, correlation));
    // The relative variance of the estimate is about 4 windows / n, and a window is some 3 n / ESS long.
    const double tolerance = 4.5 * std::sqrt(std::max(12 / expected, 4e-5));
    EXPECT_NEAR(figures.ess_mean / expected, 1, tolerance);
    EXPECT_NEAR(figures.ess_bulk / expected, 1, tolerance);
    EXPECT_LT(figures.rhat, 1.01);
  }
}

TEST(Diagnostics, AntitheticDrawsMeetTheCap) {
  EXPECT_NEAR(diagnose_one(autoregression(4, 2500, -0.9)).ess_mean, 40'000, 1e-6);
}

TEST(Diagnostics, RhatSeesAChainThatIsShiftedOrOnlyWider) {
  Draws shifted = autoregression(4, 1000, 0);
  Draws wider = shifted;
  for (double& value : shifted.chain(0)) value += 1;
  for (double& value : wider.chain(0)) value *= 3;
  EXPECT_NEAR(diagnose_one(shifted).rhat_basic, std::sqrt(1 + 1.5 / 7), 0.03);
  EXPECT_GT(diagnose_one(wider).rhat, 1.1);
  EXPECT_LT(diagnose_one(wider).rhat_basic, 1.01);
}

TEST(Diagnostics, DoNotDependOnScaleOrOffset) {
  const Draws draws = autoregression(4, 1000, 0.5);
  for (const auto& [scale, offset] : {std::pair(1e-20, 0.0), {1, 1e9}, {1e-200, 0}, {1e200, 0}}) {
    Draws changed = draws;
    for (double& value : changed.values) value = value * scale + offset;
    EXPECT_NEAR(diagnose_one(changed).ess_mean / diagnose_one(draws).ess_mean, 1, 1e-6);
    EXPECT_NEAR(diagnose_one(changed).rhat, diagnose_one(draws).rhat, 1e-3);
  }
}

TEST(Diagnostics, AConstantHasNoError) {
  const Diagnostics figures = diagnose_one({2, 50, std::vector(100, 0.1)});
  EXPECT_EQ(figures.mean, 0.1);
  EXPECT_EQ(figures.sd, 0);
  EXPECT_TRUE(std::isnan(figures.mcse_mean) && std::isnan(figures.rhat));
}

TEST(Diagnostics, ChainsOfUnequalLengthAllCount) {
  const std::array groups = {autoregression(4, 50'000, 0.5, 1), autoregression(2, 500, 0.5, 2)};
  const Diagnostics figures = diagnose(groups);
  EXPECT_NEAR(figures.mean, (200 * mean_of(groups[0].values) + mean_of(groups[1].values)) / 201, 1e-12);
  EXPECT_NEAR(figures.ess_mean / 67'000, 1, 0.06);
}

TEST(SortedDraws, AreInOrderWhateverTheirLaw) {
  const Draws normal = autoregression(1, 100'000, 0);
  for (const auto& transform : std::vector<std::function<double(double)>>{
           [](double x) { return x; }, [](double x) { return std::round(3 * x); }, [](double x) { return 1 / x; },
           [](double x) { return std::exp(150 * x); }, [](double x) { return x * 3e307; },
           [](double x) { return x * 1e-320; }, [](double x) { return 1e9 + 1e-6 * x; }}) {
    std::vector<double> values(normal.values.size());
    std::ranges::transform(normal.values, values.begin(), transform);
    const SortedDraws sorted(values);
    for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[sorted.indices[i]], sorted.values[i]);
    std::ranges::sort(values);
    EXPECT_TRUE(values == sorted.values);
  }
  EXPECT_DOUBLE_EQ(SortedDraws(std::vector{3.0, -1.0, 3.0, 7.0, 0.0}).quantile(0.95), 6.2);
}

TEST(Ranks, ScoresAreTheirDefinitionWithTiesAndAnOddLength) {
  Draws draws = autoregression(2, 601, 0);
  for (double& value : draws.values) value = std::round(200 * value);
  SortedDraws sorted(draws.values);
  sorted.drop_middles(draws.length);
  const Ranking ranking(sorted, draws.chains, draws.length, 5);
  for (const bool is_folded : {false, true}) {
    const auto key = [&](double x) { return is_folded ? std::abs(x - 5) : x; };
    std::vector<double> scores(300);
    (is_folded ? ranking.folded_scores() : ranking.scores()).fill(3, 0, scores);
    for (size_t i = 0; i < scores.size(); ++i) {
      const double own = key(draws.chain(1)[301 + i]);
      double rank = 0.5;
      for (const double other : sorted.values) rank += double(key(other) < own) + double(key(other) == own) / 2;
      EXPECT_NEAR(std::erfc(-scores[i] / std::sqrt(2)) / 2, (rank - 0.375) / 1200.25, 1e-13);
    }
  }
}

TEST(Tails, TheShapeOfAPowerLaw) {
  const Draws normal = autoregression(1, 200'000, 0);
  for (const double shape : {0.2, 0.7, 1.5}) {
    Draws draws = normal;
    for (double& value : draws.values) value = -std::pow(std::erfc(value / std::sqrt(2)) / 2, -shape);
    EXPECT_NEAR(diagnose_one(draws).pareto_k, shape, 4.5 * (1 + shape) / std::sqrt(3 * std::sqrt(2e5)));
  }
  EXPECT_LT(diagnose_one(normal).pareto_k, 0.1);
}

TEST(Jackknife, ErrorOfAVarianceAllowsForAutocorrelation) {
  const Draws draws = autoregression(8, 50'000, 0.8);
  Jackknife jackknife;
  jackknife.add_variable({&draws, 1}, 0.1);
  const auto [value, error] = jackknife.estimate([](auto moments) { return moments[0].variance(); }, 44'000);
  EXPECT_NEAR(value, variance_of(draws.values), 1e-5);
  EXPECT_NEAR(error / std::sqrt(2 * 1.64 / 0.36 / 4e5), 1, 4.5 / std::sqrt(2 * 255));
}

}  // namespace
}  // namespace ergodic
