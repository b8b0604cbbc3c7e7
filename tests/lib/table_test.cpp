#include <gtest/gtest.h>

#include <boost/math/distributions/normal.hpp>
#include <cmath>
#include <map>

#include "lib/core/simd.h"
#include "lib/random/random.h"
#include "lib/table/direct.h"
#include "lib/table/direct_costs.h"
#include "lib/table/enumeration.h"
#include "lib/table/hypergeometric.h"
#include "tests/support/tables.h"

namespace ergodic::table {
namespace {

using testing::all_tables;
using testing::table_of;

/// The cumulative probabilities from `first` on, in extended precision.
std::vector<long double> cumulative(const Hypergeometric& law, double& first) {
  const double mean = law.drawn * law.marked / law.balls;
  const double reach = 30 + 12 * std::sqrt(mean * (1 - law.marked / law.balls) * (1 - law.drawn / law.balls));
  first = std::max({0.0, law.marked + law.drawn - law.balls, std::floor(mean - reach)});
  const double last = std::min({law.marked, law.drawn, mean + reach});
  std::vector<long double> sums = {1};
  long double weight = 1;
  for (auto count = i64(first); count < i64(last); ++count) {
    const auto k = static_cast<long double>(count);
    weight *= (law.marked - k) * (law.drawn - k) / ((k + 1) * (law.balls - law.marked - law.drawn + k + 1));
    sums.push_back(sums.back() + weight);
  }
  const long double total = sums.back();
  for (long double& sum : sums) sum /= total;
  return sums;
}

std::vector<Hypergeometric> many_laws(int largest_small, int large, double most_balls) {
  std::vector<Hypergeometric> laws;
  for (int balls = 1; balls <= largest_small; ++balls) {
    for (int marked = 0; marked <= balls; ++marked) {
      for (int drawn = 0; drawn <= marked; ++drawn) laws.push_back({double(balls), double(marked), double(drawn)});
    }
  }
  Random random({1, 1}, 0);
  const auto up_to = [&](double most) { return std::floor(std::pow(most, random.uniform())); };
  for (int i = 0; i < large; ++i) {
    const double balls = up_to(most_balls) + 10;
    const double marked = random.coin() ? up_to(balls) : balls - up_to(balls);
    laws.push_back({balls, marked, up_to(std::min(balls, 1e6))});
  }
  return laws;
}

TEST(Hypergeometric, JumpsWithinATrillionthOfTheRightPlace) {
  i64 jumps = 0;
  for (const Hypergeometric& law : many_laws(30, 1500, 1e12)) {
    double first = 0;
    const auto sums = cumulative(law, first);
    for (size_t i = 1; i + 1 < sums.size(); i += 1 + sums.size() / 100) {
      if (std::min(sums[i] - sums[i - 1], sums[i + 1] - sums[i]) < 1e-11) continue;
      ASSERT_EQ(law.quantile(double(sums[i]) - 1e-13), first + double(i));
      ASSERT_EQ(law.quantile(double(sums[i]) + 1e-13), first + double(i) + 1);
      ++jumps;
    }
  }
  EXPECT_GT(jumps, 10'000);
}

/// In doubles, and in floats if they hold the counts.
std::vector<double> guesses(const Hypergeometric& law, double z) {
  std::vector all = {guess_quantile(law.balls, law.marked, law.drawn, z, 1e-7)};
  if (law.balls < 1 << 24)
    all.push_back(guess_quantile(float(law.balls), float(law.marked), float(law.drawn), float(z), 1e-6F));
  const double u = cdf(boost::math::normal(), z);
  all.push_back(guess_small_quantile<3>(law.balls, law.marked, law.drawn, u));
  if (law.balls < 1 << 24)
    all.push_back(guess_small_quantile<11>(float(law.balls), float(law.marked), float(law.drawn), float(u)));
  return all;
}

TEST(Hypergeometric, AGuessIsUnsureAtEveryJumpAndRightElsewhere) {
  const boost::math::normal normal;
  i64 sure = 0;
  for (const Hypergeometric& law : many_laws(50, 3000, 1e9)) {
    double first = 0;
    const auto sums = cumulative(law, first);
    for (const long double sum : sums) {
      if (sum < 1e-9 || sum > 1 - 1e-9) continue;
      for (const double guess : guesses(law, quantile(normal, double(sum)))) ASSERT_EQ(guess, kUnsure) << law.balls;
    }
    for (int step = -59; step < 60; ++step) {
      const double right = first + double(std::ranges::upper_bound(sums, cdf(normal, step / 10.0)) - sums.begin());
      for (const double guess : guesses(law, step / 10.0)) {
        ASSERT_TRUE(guess == kUnsure || guess == right) << law.balls;
        sure += i64(guess == right);
      }
    }
  }
  EXPECT_GT(sure, 500'000);
}

TEST(Hypergeometric, RoughScoresKeepTheirBound) {
  double worst = 0;
  for (u64 bits = 0; bits < u64{1} << 32; bits += 1 + std::min(bits, (u64{1} << 32) - bits) / 50'000) {
    const double score = rough_normal_score(u32(bits));
    if (std::abs(score) > 100) continue;
    for (const u64 end : {bits, bits + 1}) {
      worst = std::max(worst, std::abs(score - quantile(boost::math::normal(), double(end) * 0x1p-32)));
    }
  }
  EXPECT_GT(worst, 0);
  EXPECT_LT(worst, kRoughScoreError - 1e-6);
}

Table random_table(Random& random, bool with_zeros) {
  Table table;
  table.rows.resize(2 + random.below(3));
  table.columns.resize(2 + random.below(2));
  table.strata.resize(table.rows.size() == 2 ? 2 : 1);
  while (table.counts.size() < table.rows.size() * table.columns.size() * table.strata.size()) {
    table.counts.push_back(with_zeros && random.below(5) == 0 ? kStructuralZero : i64{random.below(4)});
  }
  return table;
}

TEST(Enumeration, AgreesWithAListOfAllTables) {
  Random random({2, 1}, 0);
  for (int trial = 0; trial < 300; ++trial) {
    const Table table = random_table(random, trial % 2 == 1);
    const Fiber fiber(table);
    const auto tables = all_tables(table);
    EXPECT_EQ(tables.size() > 1, fiber.degrees_of_freedom > 0);
    for (const auto kind : {Statistic::kPearson, Statistic::kG2, Statistic::kFisher}) {
      // The textbook's terms.
      const auto value = [&](const std::vector<i64>& counts) {
        double sum = 0;
        for (const Cell& cell : fiber.cells) {
          if (cell.is_structural()) continue;
          const auto x = double(counts[cell.source]);
          const std::array terms = {x * x / cell.fitted, x > 0 ? x * std::log(x) : 0, std::lgamma(x + 1)};
          sum += terms.at(kind);
        }
        return sum;
      };
      double p = 0;
      for (const auto& [counts, probability] : tables)
        p += value(counts) >= value(table.counts) - 1e-9 ? probability : 0;
      EXPECT_NEAR(exact_p_value(fiber, Statistic(fiber, kind), 1'000'000).value(), p, 1e-12) << trial;
    }
  }
}

/// The distance, in standard errors, of the share of extreme tables from the exact p-value of `truth`.
double score_of_direct(const Table& table, const Table& truth, Statistic::Kind kind) {
  constexpr i64 kBatches = 4000;
  const Fiber fiber(table);
  const Fiber true_fiber(truth);
  Statistic statistic(fiber, kind);
  statistic.tabulate();
  const double p = exact_p_value(true_fiber, Statistic(true_fiber, kind), 50'000'000).value();
  double extreme = 0;
  LaneSums sums;
  for (i64 batch = 0; batch < kBatches; ++batch) {
    DirectSampler{fiber, statistic, {1, 2}, {3, 4}}.draw(batch, sums);
    extreme += double(std::ranges::count_if(sums, [&](double sum) { return sum >= statistic.threshold(); }));
  }
  constexpr double kTables = kBatches * kLanes;
  return (extreme - kTables * p) / std::sqrt(kTables * p * (1 - p));
}

TEST(DirectSampler, BothMethodsMatchEnumeration) {
  std::map<bool, int> uses_urn;
  for (const char* text : {"3 1 / 1 3", "2 0 3 / 1 4 1 / 0 2 2 / 5 1 1", "9 4 7 / 3 8 6 / 5 5 12",
                           "40 52 38 / 55 41 60", "1 3 900 / 2 0 700 / 4 1 1100", "5 0 2 1 / 40000 31000 2500 90",
                           "1500 1400 / 1450 1550", "3000010000 2999990000 / 2999900000 3000030000"}) {
    const Table table = table_of(text);
    const Block block = Fiber(table).blocks.at(0);
    ++uses_urn[urn_time(block) < patefield_time(block)];
    for (const auto kind : {Statistic::kPearson, Statistic::kG2, Statistic::kFisher}) {
      EXPECT_LT(std::abs(score_of_direct(table, table, kind)), 4.5) << text;
    }
  }
  EXPECT_GE(std::min(uses_urn[true], uses_urn[false]), 3);
}

TEST(DirectSampler, APlantedBiasIsCaught) {
  EXPECT_GT(std::abs(score_of_direct(table_of("40 52 38 / 55 41 60"), table_of("40 52 39 / 55 41 60"), Statistic::kG2)),
            4.5);
}

TEST(DirectSampler, EveryInstructionSetGivesTheSameTables) {
  for (const char* text :
       {"300 200 100 / 100 250 9 / 7 0 300", "1 0 2 700 / 3 1 0 900 / 0 2 1 5000", "2 9 3 / 1 4 1 / 7 2 2"}) {
    const Fiber fiber(table_of(text));
    const Statistic statistic(fiber, Statistic::kFisher);
    std::vector<std::vector<LaneSums>> results;
    for (const char* cap : {"scalar", "avx2", "avx512"}) {
      cap_instruction_set(cap);
      auto& batches = results.emplace_back(200);
      for (i64 i = 0; i < 200; ++i) DirectSampler{fiber, statistic, {1, 2}, {3, 4}}.draw(i << 25, batches[i]);
      EXPECT_EQ(batches, results.front()) << cap;
    }
  }
}

}  // namespace
}  // namespace ergodic::table
