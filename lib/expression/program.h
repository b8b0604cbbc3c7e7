#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "lib/expression/operations.h"

namespace ergodic::expression {

/// Straight-line code over numbered values. While it is built, constants are folded, equal parts are shared, and what
/// depends on the data alone, or not on the data at all, is kept out of the loop over rows.
class Program {
 public:
  using Value = u32;

  /// The memory of one evaluation at a time.
  struct Registers {
    double& operator[](Value value) { return numbers[value]; }

    std::vector<double> numbers;
    std::vector<double> blocks;
  };

  /// The inputs are the first values.
  explicit Program(size_t inputs);

  Value constant(double number);

  /// A value for each row. All columns have the same length.
  Value column(std::vector<double> numbers);

  Value apply(const Operation& operation, std::span<const Value> arguments);
  Value apply(std::string_view name, std::initializer_list<Value> arguments);

  /// Only once, and after all other work on rows.
  Value sum_over_rows(Value value, size_t rows);

  std::optional<double> number_of(Value value) const;

  Registers make_registers() const;

  /// `random` may be null if no operation is random.
  void run(Registers& registers, Random* random) const {
    double* numbers = registers.numbers.data();
    const auto run_some = [&](std::span<const Instruction> some) {
      for (const auto& [operation, result, arguments, sign] : some) {
        const double a = numbers[arguments[0]];
        const double b = numbers[arguments[1]];
        // Branches are predicted far better than calls through a pointer.
        if (sign == kProduct) {
          numbers[result] = a * b;
        } else {
          numbers[result] = sign == kOther ? operation->on_numbers(a, b, numbers[arguments[2]], random) : a + sign * b;
        }
      }
    };
    run_some(before_rows_);
    if (!sum_) return;
    run_rows(registers);
    run_some(after_rows_);
  }

 private:
  static constexpr size_t kBlockRows = 128;
  static constexpr int kOther = 0;
  static constexpr int kProduct = 2;

  /// What a value depends on.
  enum Level { kConstant = 0, kInputs = 1, kData = 2, kBoth = 3 };

  struct Slot {
    Level level = kConstant;
    double number = 0;
    std::vector<double> column{};
    std::optional<size_t> block{};
  };

  struct Instruction {
    const Operation* operation = nullptr;
    Value result = 0;
    std::array<Value, 3> arguments{};
    int sign = kOther;  ///< 1 for a sum and -1 for a difference
  };

  Value add(Slot slot);
  void give_block(Value value);
  void run_rows(Registers& registers) const;

  std::vector<Slot> slots_;
  std::map<std::tuple<const Operation*, u64, Value, Value>, Value> known_;
  std::vector<Instruction> before_rows_;
  std::vector<Instruction> on_rows_;
  std::vector<Instruction> after_rows_;
  std::vector<Value> broadcasts_;  // the numbers that rows use
  size_t blocks_ = 0;
  size_t rows_ = 0;
  std::optional<std::pair<Value, Value>> sum_;  // of what, and where to
};

}  // namespace ergodic::expression
