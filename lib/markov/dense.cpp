#include "lib/markov/dense.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "lib/core/large_vector.h"

namespace ergodic::markov {
namespace {

double sum_of(std::span<const double> values) {
  std::array<double, 4> sums{};
  const size_t whole = values.size() / 4 * 4;
  for (size_t i = 0; i < whole; i += 4) {
    for (size_t j = 0; j < 4; ++j) sums[j] += values[i + j];
  }
  return std::accumulate(values.begin() + i64(whole), values.end(), (sums[0] + sums[1]) + (sums[2] + sums[3]));
}

// Halving turns nearly all the work into products of matrices.
class Eliminator {
 public:
  Eliminator(View matrix, size_t columns, std::span<double> pivots)
      : matrix_(matrix), columns_(i64(columns)), pivots_(pivots) {}

  /// These rows must have had all earlier pivots applied.
  void take_pivots(Range rows) const {
    if (rows.size() > 1) {
      take_pivots(rows.part(0, 2));
      apply(rows.part(0, 2), rows.part(1, 2));
      return take_pivots(rows.part(1, 2));
    }
    const std::span later(matrix_.row(rows.first) + rows.last, columns_ - rows.last);
    const double pivot = pivots_[rows.first] = std::max(sum_of(later), kLeastPivot);
    for (double& value : later) value /= pivot;
  }

  void apply(Range pivots, Range rows) const {
    pass_on(pivots, rows);
    carry(pivots, rows, {pivots.last, columns_});
  }

 private:
  void carry(Range pivots, Range rows, Range columns) const {
    add_product(matrix_.from(rows.first, pivots.first), matrix_.from(pivots.first, columns.first),
                matrix_.from(rows.first, columns.first), rows.size(), pivots.size(), columns.size());
  }

  /// Adds to the steps into each pivot those that go by way of earlier ones.
  void pass_on(Range pivots, Range rows) const {
    if (pivots.size() > 8) {
      pass_on(pivots.part(0, 2), rows);
      carry(pivots.part(0, 2), rows, pivots.part(1, 2));
      return pass_on(pivots.part(1, 2), rows);
    }
    for (i64 k = pivots.first; k + 1 < pivots.last; ++k) {
      const double* onwards = matrix_.row(k);
      for (i64 i = rows.first; i < rows.last; ++i) {
        double* row = matrix_.row(i);
        for (i64 j = k + 1; j < pivots.last; ++j) row[j] += row[k] * onwards[j];
      }
    }
  }

  View matrix_;
  i64 columns_;
  std::span<double> pivots_;
};

}  // namespace

void eliminate(View matrix, size_t rows, size_t columns, std::span<double> pivots) {
  const Eliminator eliminator(matrix, columns, pivots);
  const Range first{0, std::ssize(pivots)};
  eliminator.take_pivots(first);
  if (rows > pivots.size()) eliminator.apply(first, {first.last, i64(rows)});
}

Dense::Dense(size_t size) : size(size), values(large_vector<double>(size * size)) {}

Dense::Dense(const Matrix& matrix) : Dense(matrix.size()) {
  for (size_t i = 0; i < size; ++i) matrix.for_row(i, [&](u32 j, double value) { values[i * size + j] = value; });
}

Dense Dense::operator*(const Dense& other) const {
  Dense product(size);
  const auto view_of = [&](const Dense& matrix) { return View{const_cast<double*>(matrix.values.data()), size}; };
  add_product(view_of(*this), view_of(other), view_of(product), size, size, size);
  for (size_t i = 0; i < size; ++i) {
    const double sum = sum_of(product.row(i));
    for (double& value : product.row(i)) value /= sum;
  }
  return product;
}

}  // namespace ergodic::markov
