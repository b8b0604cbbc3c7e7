#include <gtest/gtest.h>

#include <algorithm>

#include "analysis/summary.h"
#include "analysis/warmup.h"
#include "lib/io/memory_store.h"
#include "tests/support/in_process.h"
#include "tests/support/series.h"

namespace ergodic {
namespace {

using testing::summarize_ising;

constexpr i64 kCap = BatchMeansWarmup::kMostDraws;

/// The warm-up that the rule gives draws with this added to them.
template <class Offset>
i64 warmup_of(Offset offset) {
  const BatchMeansWarmup rule;
  const Draws noise = testing::autoregression(8, kCap, 0.5);
  std::vector<double> memory(rule.memory_size(8, 1));
  std::vector<double> values(8);
  for (i64 draw = 0;; ++draw) {
    for (i64 chain = 0; chain < 8; ++chain) values[chain] = noise.chain(chain)[draw] + offset(chain, double(draw));
    rule.observe(memory, draw, {values.data(), 8, 1, 1});
    if (draw + 1 == rule.next_check(draw) && rule.is_over(memory, draw + 1, 1)) return draw + 1;
  }
}

TEST(Warmup, IsShortForChainsThatStartInEquilibrium) {
  EXPECT_LE(warmup_of([](i64, double) { return 0; }), 128);
}

TEST(Warmup, OutlastsATransient) {
  const i64 draws = warmup_of([](i64, double draw) { return 100 * std::exp(-draw / 200); });
  EXPECT_GE(draws, 2048);
  EXPECT_LT(draws, kCap);
}

TEST(Warmup, EndsAtItsCapIfChainsNeverAgree) {
  EXPECT_EQ(warmup_of([](i64 chain, double) { return chain == 0 ? 10 : 0; }), kCap);
}

TEST(Warmup, DoesNotDependOnTheDraws) {
  EXPECT_EQ(summarize_ising("--size 32x32 --beta 0.44 --seed 1 --draws 1").warmup,
            summarize_ising("--size 32x32 --beta 0.44 --seed 1 --draws 1000").warmup);
}

/// Expects the estimate to be void for this reason, with advice and without an error of 0.
void expect_void(const std::string& options, const std::string& name, const std::string& code) {
  const PointSummary summary = summarize_ising(options + " --seed 1");
  EXPECT_FALSE(summary.find(name)->reliable) << options;
  EXPECT_NE(summary.find(name)->error, 0) << options;
  EXPECT_TRUE(std::ranges::any_of(summary.warnings, [&](const Warning& warning) {
    return warning.variable == name && warning.code == code && warning.draws_needed > summary.draws;
  })) << options;
}

TEST(Reliability, RunsThatCannotBeJudgedAreVoid) {
  expect_void("--size 8x8 --draws 1", "binder", "too-few-draws");
  expect_void("--size 8x8 --draws 30", "energy", "too-few-draws");
  expect_void("--update heat-bath --size 128x128 --beta 0.44 --warmup 0 --thin 1 --draws 1000", "abs_magnetization",
              "not-converged");
  expect_void("--size 8x8 --beta 50", "energy", "too-few-draws");
  expect_void("--size 8x8 --beta 50", "specific_heat", "too-few-draws");
}

TEST(Reliability, RareEventsThatWereMissedVoidWhatRestsOnThem) {
  expect_void("--size 4x4 --beta 1.5 --field 0.01 --draws 1000", "specific_heat", "too-few-draws");
  expect_void("--size 4x4 --beta 2 --field 0.0001", "energy", "too-few-draws");
  expect_void("--size 64x64 --beta 0.8 --field 0.0018", "magnetization", "too-few-draws");
}

TEST(Reliability, DomainWallsThatWereMissedVoidWhatTheyWouldShift) {
  expect_void("--update heat-bath --size 4x400 --beta 1 --draws 5000", "energy", "too-few-draws");
  expect_void("--update heat-bath --size 4x400 --beta -1 --draws 5000", "specific_heat", "too-few-draws");
  expect_void("--size 2x2x5 --boundary free --beta 1 --draws 5000", "susceptibility", "too-few-draws");
}

TEST(Reliability, ALatticeThatCouldFreezeIntoStripesDoesNot) {
  const PointSummary summary = summarize_ising("--size 64x64 --beta 0.8 --chains 32 --draws 1000 --seed 1");
  const Estimate& energy = *summary.find("energy");
  EXPECT_TRUE(energy.reliable);
  EXPECT_NEAR(energy.value, energy.exact.value(), 4.5 * energy.error);
}

TEST(Summary, DiscardsWhateverAModelCallsItsParameters) {
  RunInfo info{.model = "own", .chains = 1, .variables = {"x"}};
  info.parameters.push_back({{"path", 1}});
  info.choices.push_back(Json::object());
  MemoryStore run(info, {{.draws = 4}});
  std::array<double, 4> values = {9, 9, 1, 2};
  run.append(0, {values.data(), 1, 1, 4});
  Questions questions;
  questions.discard = 2;
  EXPECT_EQ(summarize(std::array<const RunData*, 1>{&run}, questions).points[0].estimates[0].value, 1.5);
}

}  // namespace
}  // namespace ergodic
