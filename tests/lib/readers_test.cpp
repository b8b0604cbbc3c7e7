#include "tests/support/readers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "lib/random/random.h"
#include "lib/table/table_file.h"

namespace ergodic {
namespace {

TEST(Readers, MangledTextIsReadOrRefused) {
  const auto samples = testing::sample_texts();
  for (const std::string& text : samples) EXPECT_GT(testing::read_in_every_way(text), 0) << text;
  Random random({3, 1}, 0);
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text = samples[trial % samples.size()];
    const std::string& other = samples[random.below(samples.size())];
    for (u32 edits = 1 + random.below(3); edits > 0; --edits) {
      text.replace(random.below(text.size() + 1), random.below(3),
                   other.substr(random.below(other.size()), random.below(4)));
    }
    ASSERT_NO_THROW(accepted += testing::read_in_every_way(text)) << text;
  }
  EXPECT_GT(accepted, 500);
}

TEST(Readers, ATableIsTheSameHoweverItIsSaved) {
  Random random({3, 2}, 0);
  table::Reading reading;
  reading.totals = "counts";
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string separator = std::array{",", ";", "\t", " | ", "  ", ", "}[random.below(6)];
    const bool has_header = random.coin();
    const bool has_labels = random.coin();
    const bool quotes = random.coin();
    std::string text = random.coin() ? "Counts\n\n" : "";
    const auto add_line = [&](std::vector<std::string> cells, const std::string& label) {
      if (has_labels) cells.insert(cells.begin(), label);
      for (std::string& cell : cells) cell = quotes ? fmt::format("\"{}\"", cell) : cell;
      text += fmt::format("{}\n{}", fmt::join(cells, separator), random.below(5) == 0 ? "\n" : "");
    };
    const size_t columns = 2 + random.below(3);
    if (has_header) add_line(std::vector<std::string>(columns, "c"), "row");
    std::vector<i64> counts;
    for (u32 rows = 2 + random.below(3); rows > 0; --rows) {
      std::vector<std::string> cells;
      while (cells.size() < columns) cells.push_back(std::to_string(counts.emplace_back(2 + random.below(999))));
      add_line(cells, "r");
    }
    EXPECT_EQ(reading.read({"test", text}).at(0).counts, counts) << text;
  }
}

}  // namespace
}  // namespace ergodic
