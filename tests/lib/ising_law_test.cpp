// Every update against exact answers.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "analysis/ising/exact.h"
#include "tests/support/enumeration.h"
#include "tests/support/in_process.h"

namespace ergodic::ising {
namespace {

using testing::enumerate;
using testing::options_of;
using testing::summarize_ising;

using Values = std::map<std::string, double>;

class Scores {
 public:
  void add(const PointSummary& summary, const Values& exact, const std::string& label) {
    for (const auto& [name, value] : exact) {
      const Estimate& estimate = *summary.find(name);
      if (estimate.error == 0 && estimate.value == value) continue;  // a response at beta 0
      const double z = (estimate.value - value) / estimate.error;
      if (!estimate.reliable || !(std::abs(z) < 4.5)) {
        faults += fmt::format("{}: {} has z = {:.1f}, reliable {}\n", label, name, z, estimate.reliable);
      }
      squares_ += z * z;
      ++count_;
    }
  }

  double root_mean_square() const { return std::sqrt(squares_ / count_); }

  std::string faults;

 private:
  double squares_ = 0;
  double count_ = 0;
};

System system_of(const char* size, bool periodic, double beta, double field = 0) {
  return {Lattice::parse(size, periodic), beta, field};
}

class EachUpdate : public ::testing::TestWithParam<std::string> {
 protected:
  static bool has_clusters() { return GetParam() == "swendsen-wang" || GetParam() == "wolff"; }
};

INSTANTIATE_TEST_SUITE_P(Ising, EachUpdate,
                         ::testing::Values("heat-bath", "metropolis", "single-site", "swendsen-wang", "wolff"));

TEST_P(EachUpdate, MatchesEnumerationWithDefaultSettings) {
  Scores scores;
  int seed = 0;
  for (const char* size : {"2", "3", "13", "2x2", "2x5", "3x3", "4x4", "5x3", "2x2x2", "2x3x3"}) {
    for (const bool periodic : {true, false}) {
      for (const auto& [beta, field] : {std::pair(0.0, 0.0), {0.35, 0}, {-0.4, 0}, {0.3, -0.15}, {-0.3, 0.8}}) {
        const System system = system_of(size, periodic, beta, field);
        const auto options =
            fmt::format("{} --update {} --draws 4000 --seed {}", options_of(system), GetParam(), ++seed);
        scores.add(summarize_ising(options), enumerate(system), options);
      }
    }
  }
  EXPECT_EQ(scores.faults, "");
  EXPECT_NEAR(scores.root_mean_square(), 1, 0.2);
}

TEST_P(EachUpdate, IsRightDeepInTheOrderedPhaseInAWeakField) {
  Scores scores;
  const System system = system_of("4x4", true, 1.2, 0.01);
  const auto options = options_of(system) + " --draws 100000 --seed 1 --thin 8 --update " + GetParam();
  scores.add(summarize_ising(options), enumerate(system), options);
  EXPECT_EQ(scores.faults, "");
}

TEST_P(EachUpdate, MatchesKaufmanOnLargerTori) {
  Scores scores;
  int seed = 0;
  const auto sizes =
      GetParam() == "single-site" ? std::vector{"12x9"} : std::vector{"12x9", "67x35", "130x66", "3x401"};
  for (const char* size : sizes) {
    for (const double beta : {0.3, 0.55}) {
      const System system = system_of(size, true, beta);
      const auto [energy, specific_heat, log_partition] = exact_on_torus(system).value();
      const char* length = has_clusters() ? "--draws 1500" : "--thin 16";
      const auto options = fmt::format("{} --update {} {} --seed {}", options_of(system), GetParam(), length, ++seed);
      scores.add(summarize_ising(options), {{"energy", energy}, {"specific_heat", specific_heat}}, options);
    }
  }
  EXPECT_EQ(scores.faults, "");
}

TEST(Ising, TemperingKeepsEveryRungsLaw) {
  Scores scores;
  int seed = 0;
  for (const char* update : {"heat-bath", "metropolis", "swendsen-wang", "wolff"}) {
    for (const char* size : {"13", "5x3", "4x4", "2x3x3"}) {
      for (const auto& [periodic, field] : {std::pair(true, 0.0), {true, 0.2}, {false, -0.1}}) {
        const auto options = fmt::format(
            "--size {} --boundary {} --field {} --beta=-0.2,0.1,0.3 --tempering --update {} --draws 2000 --seed {}",
            size, periodic ? "periodic" : "free", field, update, ++seed);
        const auto run = testing::run_ising(options);
        for (size_t point = 0; point < 3; ++point) {
          scores.add(summarize_point({run.get(), point}),
                     enumerate(system_of(size, periodic, run->info.parameters[point]["beta"], field)), options);
        }
      }
    }
  }
  EXPECT_EQ(scores.faults, "");
  EXPECT_NEAR(scores.root_mean_square(), 1, 0.2);
}

TEST(Ising, EveryPackingHasTheSameLaw) {
  Scores scores;
  int seed = 0;
  for (const bool periodic : {true, false}) {
    for (const auto& [size, packings] :
         std::map<std::string, std::vector<std::string>>{{"17", {"X/1", "X/8", "X/16", "X/32"}},
                                                         {"5x3", {"Xy/1", "xY/1", "Yx/16", "yX/16", "Xy/32"}},
                                                         {"3x2x3", {"Xyz/4", "yXz/8", "zyX/16", "xzY/2"}}}) {
      const System system = system_of(size.c_str(), periodic, 0.3, 0.05);
      const Values exact = enumerate(system);
      for (const auto& packing : packings) {
        const auto options = fmt::format("{} --chains 19 --draws 3000 --seed {}", options_of(system), ++seed);
        scores.add(summarize_ising(options, packing), exact, fmt::format("{} {}", options, packing));
      }
    }
  }
  EXPECT_EQ(scores.faults, "");
  EXPECT_NEAR(scores.root_mean_square(), 1, 0.3);
}

TEST(Ising, APlantedBiasIsCaught) {
  Scores scores;
  scores.add(summarize_ising("--size 4x4 --beta 0.36 --draws 4000 --seed 1"), enumerate(system_of("4x4", true, 0.35)),
             "");
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "energy", scores.faults);
}

TEST(Kaufman, MatchesEnumeration) {
  for (const char* size : {"2x2", "4x4", "3x5"}) {
    for (const double beta : {0.01, 0.3, 0.44068679350977147, 0.9}) {
      const System system = system_of(size, true, beta);
      const auto exact = exact_on_torus(system).value();
      EXPECT_NEAR(exact.energy, enumerate(system)["energy"], 1e-12);
      EXPECT_NEAR(exact.specific_heat, enumerate(system)["specific_heat"], 1e-11);
    }
  }
}

}  // namespace
}  // namespace ergodic::ising
