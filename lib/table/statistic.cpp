#include "lib/table/statistic.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "lib/core/math.h"

// The forms of the terms are those of Loader (2000), Fast and accurate computation of binomial probabilities.
namespace ergodic::table {
namespace {

constexpr double kMostTabulated = 1 << 23;

/// x log(x / e) - (x - e)
double half_deviance(double count, double fitted, double deviation) {
  if (count == 0) return fitted;
  const double ratio = deviation / (count + fitted);
  if (std::abs(ratio) > 0.25) return count * reproducible::log(count / fitted) - deviation;
  double sum = deviation * ratio;
  double power = 2 * count * ratio;
  double before = -1;
  for (int odd = 3; sum != before; odd += 2) {
    before = sum;
    power *= ratio * ratio;
    sum += power / odd;
  }
  return sum;
}

/// log x! - (x log x - x)
double stirling_rest(i64 count) {
  static const auto kSmall = [] {
    std::array<double, 32> rests{};
    for (size_t i = 1; i < rests.size(); ++i) {
      // From the step before, since log x! itself would cancel.
      const auto x = double(i);
      rests[i] = rests[i - 1] + 1 + (i > 1 ? (x - 1) * reproducible::log1p(-1 / x) : 0);
    }
    return rests;
  }();
  if (count < i64(kSmall.size())) return kSmall[count];
  const auto x = double(count);
  const double s = 1 / (x * x);
  const double series = (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680)))) / x;
  return reproducible::log(2 * std::numbers::pi * x) / 2 + series;
}

/// What Fisher's terms lack of minus the logarithm of the probability. Structural zeros count as ordinary ones.
double fisher_offset(const Fiber& fiber) {
  double offset = 0;
  for (const Block& block : fiber.blocks) {
    offset += stirling_rest(block.total);
    for (size_t row = 0; row < block.rows(); ++row) {
      offset -= stirling_rest(block.row_sums[row]);
      for (size_t column = 0; column < block.columns() && !block.is_complete; ++column) {
        const Cell& cell = fiber.cells[block.cell(row, column)];
        const double independent =
            double(block.row_sums[row]) * double(block.column_sums[column]) / double(block.total);
        if (cell.count > 0) offset += double(cell.count) * reproducible::log(cell.fitted / independent);
      }
    }
    for (const i64 sum : block.column_sums) offset -= stirling_rest(sum);
  }
  return offset;
}

}  // namespace

Statistic::Kind Statistic::kind_of(const std::string& name) {
  if (name == "pearson") return kPearson;
  return name == "g2" ? kG2 : kFisher;
}

Statistic::Statistic(const Fiber& fiber, Kind kind) : fiber_(fiber), kind_(kind), windows_(fiber.cells.size()) {
  for (size_t cell = 0; cell < fiber.cells.size(); ++cell) observed_ += compute(cell, fiber.cells[cell].count);
  // Tied tables differ by the rounding of their sums, and with structural zeros by that of the fitted values.
  const double rounding = std::numeric_limits<double>::epsilon() * double(64 + 8 * fiber.cells.size());
  threshold_ = observed_ * (1 - rounding) - (fiber.is_complete() ? 0 : 1e-10 * (1 + observed_));
  if (kind == kFisher) offset_ = fisher_offset(fiber);
}

double Statistic::compute(size_t cell, i64 count) const {
  const Cell& at = fiber_.cells[cell];
  if (at.is_structural()) return 0;
  const double deviation = at.deviation(count);
  if (kind_ == kPearson) return deviation * deviation / at.fitted;
  const double deviance = half_deviance(double(count), at.fitted, deviation);
  return kind_ == kG2 ? 2 * deviance : deviance + stirling_rest(count);
}

void Statistic::tabulate() {
  const auto reach_of = [](const Cell& cell) { return std::min(2 + 4 * std::sqrt(cell.fitted), 2e4); };
  double wanted = 0;
  for (const Cell& cell : fiber_.cells) wanted += reach_of(cell) + std::min(reach_of(cell), cell.fitted) + 1;
  const double share = std::min(1.0, kMostTabulated / wanted);
  for (size_t index = 0; index < windows_.size(); ++index) {
    const Cell& cell = fiber_.cells[index];
    if (cell.fitted > 1e8) continue;  // most counts would fall outside
    const auto reach = i64(share * reach_of(cell));
    const Range counts{std::max<i64>(0, cell.nearest - reach), cell.nearest + reach + 1};
    const size_t offset = terms_.size();
    for (i64 count = counts.first; count < counts.last; ++count) terms_.push_back(compute(index, count));
    windows_[index] = {counts.first, u64(counts.size()), offset};
  }
}

}  // namespace ergodic::table
