#include "lib/random/random.h"

#include <Random123/philox.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <set>
#include <vector>

namespace ergodic {
namespace {

TEST(Stream, IsXoshiroStartedByPhilox) {
  for (const u64 step : {u64{0}, u64{0xFFFFFFFF}, u64{1} << 32, (u64{5} << 32) + 7}) {
    const u64 place = (u64{1} << 63) + 48;
    auto s = r123::Philox4x32()({{u32(place), u32(place >> 32), u32(step), u32(step >> 32)}}, {{11, 22}});
    scalar::Stream stream({11, 22}, step, place);
    for (int i = 0; i < 100; ++i) {
      ASSERT_EQ(stream.next(), std::rotl(s[0] + s[3], 7) + s[0]);
      s = {{s[0] ^ s[1] ^ s[3], s[0] ^ s[1] ^ s[2], s[0] ^ s[2] ^ s[1] << 9, std::rotl(s[1] ^ s[3], 11)}};
    }
  }
}

TEST(Seed, NeighbouringAddressesShareNoKey) {
  std::set<std::pair<u32, u32>> keys;
  for (int i = 0; i < 4096; ++i) {
    const Key key = Seed{u64(i & 15), i >> 4 & 7}.key(i >> 7 & 7, Purpose(i >> 10));
    keys.emplace(key.low, key.high);
  }
  EXPECT_EQ(keys.size(), 4096U);
}

/// Words chosen by the test.
struct Script {
  u32 next() { return words.at(used++); }
  u32 next_where(u32 /*wanted*/) { return next(); }

  /// Lets the positions last through all stacked tosses, and ends the others at the first.
  explicit Script(u32 positions) : words(kLevels, positions) {}

  void add_turn(int failing_toss) {
    if (failing_toss >= kLevels + 32) words.push_back(0);
    words.push_back(~0U << (failing_toss - kLevels) % 32);
  }

  std::vector<u32> words;
  size_t used = 0;
};

// Toss j is the first to fail with probability 2^-(j+1), so this makes the probability exact.
TEST(Bernoulli, TheFailingTossPicksThatDigit) {
  for (const Probability probability : {0x9E3779B97F4A7C15U, ~0x9E3779B97F4A7C15U}) {
    const auto digit = [&](int j) { return u32(probability >> (63 - j) & 1); };
    for (int j = 0; j < 64; ++j) {
      Script script(1U << 3 | 1U << 20);
      for (int level = j; level < kLevels; ++level) script.words[level] &= ~(1U << 20);
      script.add_turn(63 - j % 50);
      if (j >= kLevels) script.add_turn(j);
      const u32 others = digit(0) * ~(1U << 3 | 1U << 20);
      EXPECT_EQ(scalar::bernoulli(script, Odds(probability)), others | digit(63 - j % 50) << 3 | digit(j) << 20) << j;
      EXPECT_EQ(script.used, script.words.size());
    }
  }
}

TEST(Bernoulli, BitsOfAWordAreIndependent) {
  constexpr int kWords = 2'000'000;
  // The second lies wholly in the digits that positions settle in turns.
  for (const double p : {0.3, 0.003}) {
    scalar::Stream stream({1, 2}, 0, 0);
    const Odds odds(to_probability(p));
    std::vector<double> words_with(33);
    for (int i = 0; i < kWords; ++i) ++words_with[std::popcount(scalar::bernoulli(stream, odds))];
    double expected = kWords * std::pow(1 - p, 32);
    for (int k = 0; k <= 32; expected *= p / (1 - p) * (32 - k) / (k + 1), ++k) {
      EXPECT_NEAR(words_with[k], expected, 4.5 * std::sqrt(expected) + 1) << k << " bits at " << p;
    }
  }
}

TEST(Logistic, KeepsItsPrecisionAtBothEnds) {
  EXPECT_EQ(logistic(0), Probability{1} << 63);
  EXPECT_NEAR(double(~logistic(30)) / std::ldexp(std::exp(-30), 64), 1, 1e-6);
  EXPECT_EQ(logistic(-1e300), 0U);
  EXPECT_EQ(logistic(1e300), ~Probability{0});
}

TEST(Random, BelowHasNoBiasWhereTheRemainderWouldHaveMost) {
  constexpr int kDraws = 300'000;
  Random random({3, 4}, 0);
  double multiples = 0;
  for (int i = 0; i < kDraws; ++i) multiples += random.below(3U << 30) % 3 == 0 ? 1 : 0;
  EXPECT_NEAR(multiples, kDraws / 3.0, 4.5 * std::sqrt(kDraws * 2.0 / 9));
}

}  // namespace
}  // namespace ergodic
