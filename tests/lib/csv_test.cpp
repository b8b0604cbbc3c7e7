#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "lib/core/error.h"
#include "lib/io/foreign_draws.h"

namespace ergodic {
namespace {

std::vector<double> read_first_variable(const std::string& text) {
  struct File {
    std::filesystem::path path = fmt::format("{}draws-{}.csv", ::testing::TempDir(), getpid());
    ~File() { unlink(path.c_str()); }
  } const file;
  std::ofstream(file.path) << text;
  return read_csv_draws(file.path).front()->read(0, 0).values;
}

std::string refusal_of(const std::string& text) {
  try {
    read_first_variable(text);
    return "";
  } catch (const UsageError& error) {
    return error.what();
  }
}

TEST(CsvDraws, FilesAsPeopleSaveThemGiveTheSameDraws) {
  for (const char* text :
       {"chain,draw,x\n0,0,1.5\n0,1,-2\n1,0,3\n1,1,4e-1\n",
        "\uFEFFChain;DRAW;x\r\n0;0;1,5\r\n0;1;-2\r\n1;0;3\r\n1;1;0,4",
        "My draws, from Monday\n\nchain\tdraw\tx\n\n0\t0\t1.5\n\t\t\n0\t1\t-2\n1\t0\t3\n1\t1\t.4\n",
        "\"\",\"x\",\"draw\",\"chain\",\n\"a\", .4 ,2,2,\n\"b\",\"1,5\",1,1,\n\"c\",+3,1,2,\n\"d\",-2,2,1,\n",
        "# a comment\nchain,draw,remark,x\n0,0,\"two\n\"\"lines\"\"\",1.5\n0,1,,-2\n1,0,,3\n1,1,ok,0.4\n",
        "chain  draw    x\r    0     0  1.5\r    0     1   -2\r    1     0    3\r    1     1  0.4\r"}) {
    EXPECT_EQ(read_first_variable(text), (std::vector{1.5, -2.0, 3.0, 0.4})) << text;
  }
}

TEST(CsvDraws, FaultsAreNamed) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"chain,draw,x\n0,0,1\n\n0,1,abc\n", "line 4: 'abc' in column 'x'"},
           {"chain,draw,x\n0,0,1\n0,1\n", "line 3: '' in column 'x'"},
           {"chain,draw,x\n0,0,1,5\n", "line 2: 4 cells"},
           {"chain,draw,x\n0,0,\"1\n", "never closed"},
           {"chain,draw,x\n0,0,1\n0,0,2\n", "lines 2 and 3"},
           {"chain;draw;x\n0;0;1,234\n", "decimals or thousands"},
           {"chain,draw,x,x\n0,0,1,2\n", "two columns"},
           {"chain,draw\n1,2\n", "no draws"},
           {"chain,draw,x\n", "no rows"}}) {
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, cause, refusal_of(text));
  }
}

}  // namespace
}  // namespace ergodic
