#include "lib/expression/program.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace ergodic::expression {

Program::Program(size_t inputs) : slots_(inputs, {kInputs}) {}

Program::Value Program::add(Slot slot) {
  slots_.push_back(std::move(slot));
  return Value(slots_.size() - 1);
}

Program::Value Program::constant(double number) {
  const auto [entry, is_new] = known_.try_emplace({nullptr, std::bit_cast<u64>(number), 0, 0}, Value(slots_.size()));
  return is_new ? add({kConstant, number}) : entry->second;
}

Program::Value Program::column(std::vector<double> numbers) {
  rows_ = numbers.size();
  return add({kData, 0, std::move(numbers)});
}

std::optional<double> Program::number_of(Value value) const {
  return slots_[value].level == kConstant ? std::optional(slots_[value].number) : std::nullopt;
}

void Program::give_block(Value value) {
  Slot& slot = slots_[value];
  if (slot.block || slot.level == kData) return;
  slot.block = blocks_++;
  if (slot.level != kBoth) broadcasts_.push_back(value);
}

Program::Value Program::apply(std::string_view name, std::initializer_list<Value> arguments) {
  return apply(*find_operation(name), {arguments.begin(), arguments.end()});
}

Program::Value Program::apply(const Operation& operation, std::span<const Value> arguments) {
  std::array<Value, 3> all{};
  int level = operation.is_random() ? kInputs : kConstant;
  for (size_t i = 0; i < all.size(); ++i) {
    all[i] = arguments[std::min(i, arguments.size() - 1)];
    level |= slots_[all[i]].level;
  }
  const auto compute = [&](size_t row) {
    const auto at = [&](size_t i) {
      return slots_[all[i]].level == kData ? slots_[all[i]].column[row] : slots_[all[i]].number;
    };
    return operation.on_numbers(at(0), at(1), at(2), nullptr);
  };
  if (level == kConstant) return constant(compute(0));
  if (!operation.is_random()) {
    const auto [entry, is_new] = known_.try_emplace({&operation, all[0], all[1], all[2]}, Value(slots_.size()));
    if (!is_new) return entry->second;
  }
  if (level == kData) {
    std::vector<double> numbers(rows_);
    for (size_t row = 0; row < rows_; ++row) numbers[row] = compute(row);
    return column(std::move(numbers));
  }
  Instruction instruction{&operation, add({Level(level)}), all};
  if (operation.name == "*") instruction.sign = kProduct;
  if (operation.name == "+" || operation.name == "-") instruction.sign = operation.name == "+" ? 1 : -1;
  if (level == kInputs) {
    (sum_ ? after_rows_ : before_rows_).push_back(instruction);
  } else {
    for (const Value value : {all[0], all[1], all[2], instruction.result}) give_block(value);
    on_rows_.push_back(instruction);
  }
  return instruction.result;
}

Program::Value Program::sum_over_rows(Value value, size_t rows) {
  const Slot& slot = slots_[value];
  if (slot.level == kData) return constant(std::accumulate(slot.column.begin(), slot.column.end(), 0.0));
  if (slot.level != kBoth) return apply("*", {value, constant(double(rows))});
  sum_ = {value, add({kInputs})};
  return sum_->second;
}

Program::Registers Program::make_registers() const {
  Registers registers{{}, std::vector<double>(blocks_ * kBlockRows)};
  registers.numbers.reserve(slots_.size() + 8);  // keeps other threads' registers off our cache lines
  for (const Slot& slot : slots_) registers.numbers.push_back(slot.number);
  return registers;
}

void Program::run_rows(Registers& registers) const {
  const auto block_of = [&](Value value) { return &registers.blocks[*slots_[value].block * kBlockRows]; };
  for (const Value value : broadcasts_) std::fill_n(block_of(value), std::min(rows_, kBlockRows), registers[value]);
  std::array<double, 8> sums{};
  for (size_t first = 0; first < rows_; first += kBlockRows) {
    const size_t rows = std::min(kBlockRows, rows_ - first);
    const auto at = [&](Value value) { return slots_[value].block ? block_of(value) : &slots_[value].column[first]; };
    for (const auto& [operation, result, arguments, sign] : on_rows_) {
      operation->on_rows(at(arguments[0]), at(arguments[1]), at(arguments[2]), block_of(result), rows);
    }
    double* terms = block_of(sum_->first);
    std::fill(terms + rows, terms + round_up(i64(rows), sums.size()), 0);
    for (size_t row = 0; row < rows; row += sums.size()) {
      for (size_t i = 0; i < sums.size(); ++i) sums[i] += terms[row + i];
    }
  }
  registers[sum_->second] = std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace ergodic::expression
