#pragma once

#include <vector>

#include "lib/markov/chain.h"

namespace ergodic::markov {

/// Part of a matrix that is stored by rows.
struct View {
  double* row(size_t i) const { return first + i * stride; }
  View from(size_t i, size_t j) const { return {row(i) + j, stride}; }

  double* first = nullptr;
  size_t stride = 0;
};

/// c += a * b, for a of `rows` x `inner`. Each entry adds its products in order, so any CPU and any number of
/// threads give the same bits, which a BLAS would not.
void add_product(View a, View b, View c, size_t rows, size_t inner, size_t columns);

/// Eliminates the first states of a square matrix, without a subtraction (Grassmann, Taksar and Heyman 1985). The
/// diagonal is ignored, and any further columns are ways out. A pivot is the weight of all steps to later columns.
/// Afterwards its row holds those steps over the pivot, and its column the steps into it.
void eliminate(View matrix, size_t rows, size_t columns, std::span<double> pivots);

/// Stands in for a pivot that has underflowed.
inline constexpr double kLeastPivot = 1e-290;

struct Dense {
  explicit Dense(size_t size);
  explicit Dense(const Matrix& matrix);

  std::span<double> row(size_t i) { return std::span(values).subspan(i * size, size); }
  std::span<const double> row(size_t i) const { return std::span(values).subspan(i * size, size); }

  /// For transition matrices: the rows of the result are made to sum to 1 again.
  Dense operator*(const Dense& other) const;

  size_t size;
  std::vector<double> values;
};

}  // namespace ergodic::markov
