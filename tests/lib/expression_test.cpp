#include <gtest/gtest.h>

#include <cmath>

#include "lib/core/error.h"
#include "lib/core/simd.h"
#include "lib/expression/parser.h"

namespace ergodic::expression {
namespace {

double value_at(const std::string& text, double x) {
  Program program(1);
  Scope scope{{{"x", 0}}};
  scope.define_all({"twice = 2 * x", "half = 1 / 2"});
  const auto value = compile("test", text, scope, program);
  auto registers = program.make_registers();
  registers[0] = x;
  program.run(registers, nullptr);
  return registers[value];
}

TEST(Expression, FollowsTheRulesOfMathematics) {
  for (const auto& [text, value] :
       std::vector<std::pair<std::string, double>>{{"-x^2", -9},
                                                   {"-2^2", -4},
                                                   {"2^x^2", 512},
                                                   {"x**-2", 1.0 / 9},
                                                   {"2 * -x", -6},
                                                   {"x^7", 2187},
                                                   {"x - 1 - 1", 1},
                                                   {"12 / x / 2", 2},
                                                   {"1 + 2 * x", 7},
                                                   {"-7 % x", 2},
                                                   {"log(exp(x))", 3},
                                                   {"log10(1e3)", 3},
                                                   {".5e1 + twice * half", 8},
                                                   {"x > 2 && x <= 3 || 0", 1},
                                                   {"!(x != 3)", 1},
                                                   {"x < 0 ? log(-x) : x == 3 ? 5 : 6", 5},
                                                   {"min(x, 4, -1)", -1},
                                                   {"lgamma(x + 2)", std::log(24)},
                                                   {"poisson_lpmf(2, x)", std::log(4.5) - 3},
                                                   {"binomial_lpmf(0, x, 0)", 0},
                                                   {"normal_lpdf(x, 1, 2)", -0.5 - std::log(std::sqrt(8 * M_PI))},
                                                   {"student_t_lpdf(x, 1, 1, 2)", -std::log(4 * M_PI)},
                                                   {"gamma_lpdf(x, 2, 3)", -1 - std::log(3)},
                                                   {"beta_lpdf(1 / x, 2, 1)", std::log(2.0 / 3)},
                                                   {"log1pexp(1000)", 1000}}) {
    EXPECT_NEAR(value_at(text, 3), value, 1e-13) << text;
  }
  EXPECT_TRUE(std::isnan(value_at("log(x) > 0 ? 1 : 2", -1)));
}

TEST(Expression, FaultsHaveTheirPosition) {
  for (const auto& [text, position] : std::vector<std::pair<std::string, int>>{{"", 1},
                                                                               {"x +", 4},
                                                                               {"2 x", 3},
                                                                               {"x)", 2},
                                                                               {"1 < x < 2", 7},
                                                                               {"x = 1", 3},
                                                                               {"1 + foo(x)", 5},
                                                                               {"exp(1, 2)", 1},
                                                                               {"x ? 1", 6},
                                                                               {"1e999", 1},
                                                                               {std::string(5000, '('), 201}}) {
    try {
      ADD_FAILURE() << text << " gave " << value_at(text, 0);
    } catch (const UsageError& error) {
      EXPECT_PRED_FORMAT2(::testing::IsSubstring, fmt::format("at position {}\n", position), error.what());
    }
  }
}

TEST(Expression, RowsGiveTheBitsOfSingleNumbersOnEveryInstructionSet) {
  Random random({1, 2}, 0);
  std::vector<double> many(1001);
  for (double& value : many) value = random.uniform(0, 30);
  for (const char* cap : {"scalar", "avx512"}) {
    cap_instruction_set(cap);
    for (const char* name : {"exp", "log", "log1p", "sqrt", "round"}) {
      const Operation& operation = *find_operation(name);
      std::vector<double> results(many.size());
      operation.on_rows(many.data(), many.data(), many.data(), results.data(), many.size());
      for (size_t i = 0; i < many.size(); ++i)
        ASSERT_EQ(results[i], operation.on_numbers(many[i], 0, 0, nullptr)) << name;
    }
  }
}

}  // namespace
}  // namespace ergodic::expression
