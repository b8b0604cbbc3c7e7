#include "lib/markov/row_sums.h"

#include <algorithm>
#include <cmath>

#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic::markov {
namespace {

/// Whether the row could sum to 1 before its entries were rounded: to its most decimals, or its most significant
/// digits.
bool misses_by_rounding(const Matrix& matrix, size_t row, double miss) {
  if (miss <= 1e-6 || miss > 0.0201) return miss <= 1e-6;
  int decimals = 0;
  int digits = 0;
  double leading_units = 0;
  double entries = 0;
  matrix.for_row(row, [&](u32 /*to*/, double value) {
    int count = 1;
    while (count < 17 &&
           std::abs(to_number(fmt::format("{:.{}e}", value, count - 1)).value_or(0) - value) > 4e-16 * value)
      ++count;
    const int leading = int(std::floor(std::log10(value)));
    digits = std::max(digits, count);
    decimals = std::max(decimals, count - 1 - leading);
    leading_units += std::pow(10, leading + 1);
    ++entries;
  });
  // A few zeros may have been rounded too.
  const double roundable = std::min(double(matrix.size()), 2 * entries);
  return miss <= 0.501 * std::max(roundable * std::pow(10, -decimals), leading_units * std::pow(10, -digits));
}

bool is_stochastic(const Matrix& matrix) {
  for (size_t row = 0; row < matrix.size(); ++row) {
    if (!misses_by_rounding(matrix, row, std::abs(matrix.row_sum(row) - 1))) return false;
  }
  return true;
}

const char* advice_on_sum(double sum, const Matrix& matrix, bool by_columns) {
  if (is_stochastic(matrix.transposed()))
    return by_columns ? ", but the rows as written do; drop --transpose"
                      : ", but the columns sum to 1; --transpose reads it so";
  if (sum == 0) return "; a state that is never left needs a 1 for the step to itself";
  return sum > 1.5 ? "; --normalize divides each row by its sum" : "";
}

}  // namespace

std::optional<std::string> make_stochastic(Chain& chain, const std::string& file_name, const Reading& reading) {
  Matrix& matrix = chain.matrix;
  std::vector<double> sums(chain.size());
  std::vector<std::string> rescaled;
  double worst = 0;
  for (size_t row = 0; row < chain.size(); ++row) {
    const double miss = std::abs((sums[row] = matrix.row_sum(row)) - 1);
    if (sums[row] == 0 || (!reading.normalize && !misses_by_rounding(matrix, row, miss))) {
      const char* advice = advice_on_sum(sums[row], matrix, reading.by_columns);
      refuse("'{}', row '{}' (number {}) sums to {:.10g}, not 1{}", file_name, chain.name(row), row + 1, sums[row],
             advice);
    }
    if (miss > 1e-14) rescaled.push_back(chain.name(row));
    worst = std::max(worst, miss);
  }
  for (size_t row = 0; row < chain.size(); ++row) {
    for (size_t e = matrix.starts[row]; e < matrix.starts[row + 1] && sums[row] != 1; ++e)
      matrix.values[e] /= sums[row];
  }
  if (rescaled.empty() || reading.normalize) return std::nullopt;
  return fmt::format("rescaled the rows that miss 1 by rounding, by up to {:.2g}: {}", worst, format_list(rescaled));
}

}  // namespace ergodic::markov
