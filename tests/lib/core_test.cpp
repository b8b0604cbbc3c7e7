#include <gtest/gtest.h>

#include "lib/core/error.h"
#include "lib/core/names.h"
#include "lib/core/text.h"

namespace ergodic {
namespace {

TEST(Text, CountsAreExact) {
  EXPECT_EQ(parse_unsigned("1e6"), 1'000'000U);
  EXPECT_EQ(parse_unsigned("2.5e3"), 2500U);
  EXPECT_EQ(parse_unsigned("9007199254740993"), 9007199254740993U);
  EXPECT_EQ(parse_unsigned("18446744073709551615"), ~u64{0});
}

TEST(Text, OtherCountsAreRefused) {
  const auto is_refused = [](const char* text) {
    try {
      parse_unsigned(text);
      return false;
    } catch (const UsageError&) {
      return true;
    }
  };
  for (const char* text : {"", "1.5", "-1", "nan", "inf", "1e30", "18446744073709551616", "10k", "1,000"}) {
    EXPECT_TRUE(is_refused(text)) << text;
  }
}

TEST(Text, Durations) {
  EXPECT_EQ(parse_duration("90"), 90);
  EXPECT_EQ(parse_duration("20m"), 1200);
  EXPECT_EQ(parse_duration("1.5H"), 5400);
  EXPECT_THROW(parse_duration("1:30"), UsageError);
}

TEST(Text, ARangeHoldsTheNumbersThatOneWouldType) {
  EXPECT_EQ(parse_scan("0.40:0.44:5, 1"), (std::vector{0.4, 0.41, 0.42, 0.43, 0.44, 1.0}));
  EXPECT_THROW(parse_scan("0.4:0.5"), UsageError);
}

TEST(Names, KeepTheirNumbersAsTheyGrow) {
  Names names;
  EXPECT_FALSE(names.find(""));
  for (int round = 0; round < 2; ++round) {
    for (size_t number = 0; number < 5000; ++number) ASSERT_EQ(names.add(std::to_string(number)), number);
  }
  EXPECT_EQ(names.find("4321"), 4321);
  EXPECT_FALSE(names.find("5000"));
}

}  // namespace
}  // namespace ergodic
