#include "lib/markov/spectrum.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <numeric>

#include "lib/core/error.h"
#include "lib/markov/elimination.h"
#include "lib/markov/long_run.h"

namespace ergodic::markov {
namespace {

using Eigen::MatrixXd;
using Eigenvalues = std::vector<std::complex<double>>;

Eigenvalues eigenvalues_of(const MatrixXd& matrix, bool is_symmetric) {
  if (is_symmetric) {
    const Eigen::VectorXd values =
        Eigen::SelfAdjointEigenSolver<MatrixXd>(matrix, Eigen::EigenvaluesOnly).eigenvalues();
    return {values.begin(), values.end()};
  }
  const Eigen::EigenSolver<MatrixXd> solver(matrix, false);
  if (solver.info() != Eigen::Success) fail("the eigenvalues did not converge");
  return {solver.eigenvalues().begin(), solver.eigenvalues().end()};
}

/// A similar matrix that is as near to symmetric as a scaling makes it, since its eigenvalues are then well
/// conditioned.
MatrixXd balanced(const Matrix& block, bool is_reversible, const std::vector<double>& law) {
  const bool scales = !is_reversible && std::ranges::min(law) > 1e-290;
  MatrixXd matrix = MatrixXd::Zero(i64(block.size()), i64(block.size()));
  for (u32 i = 0; i < block.size(); ++i) {
    block.for_row(i, [&](u32 j, double value) {
      matrix(i, j) = is_reversible ? std::sqrt(value) * std::sqrt(block.at(j, i))
                                   : value * (scales ? std::sqrt(law[i] / law[j]) : 1);
    });
  }
  return matrix;
}

/// The gap of the eigenvalues near 1. They are large ones of the matrix of expected visits, which elimination gives
/// with all its digits. A closed class is left at its likeliest state, and the eigenvalue 1 projected out.
double gap_near_one(const Matrix& block, std::vector<double> exits, const std::vector<double>& law, bool is_closed) {
  const auto size = i64(block.size());
  const auto likeliest = u32(std::ranges::max_element(law) - law.begin());
  std::vector<u32> states(size);
  std::iota(states.begin(), states.end(), 0);
  if (is_closed) {
    std::erase(states, likeliest);
    exits.clear();
    for (const u32 state : states) exits.push_back(block.at(state, likeliest));
  }
  const Elimination elimination = Elimination::of(block.part(states), exits).value();
  MatrixXd visits = MatrixXd::Zero(size, size);
  for (size_t j = 0; j < states.size(); ++j) {
    std::vector<double> unit(states.size());
    unit[j] = 1;
    const auto column = elimination.total(unit);
    for (size_t i = 0; i < states.size(); ++i) visits(states[i], states[j]) = column[i];
  }
  if (!visits.allFinite()) return 0;
  if (is_closed) {
    const MatrixXd projection = MatrixXd::Identity(size, size).rowwise() - Eigen::RowVectorXd::Map(law.data(), size);
    visits = projection * visits * projection;
  }
  const double unit = visits.cwiseAbs().maxCoeff();
  const auto values = eigenvalues_of(visits / unit, false);
  const double largest =
      std::abs(std::ranges::max(values, {}, [](std::complex<double> value) { return std::abs(value); }));
  double gap = 1;
  for (const auto value : values) {
    const std::complex<double> lack = 1.0 / (unit * value);  // 1 less the eigenvalue of the chain
    if (std::abs(value) > 1e-3 * largest)
      gap = std::min(gap, (2 * lack.real() - std::norm(lack)) / (1 + std::abs(1.0 - lack)));
  }
  return gap;
}

Gap gap_of(const Matrix& matrix, const Structure& structure, const Class& one) {
  if (one.period == 0 || (one.is_closed && one.states.size() == 1)) return {};
  const Matrix block = matrix.part(one.states, structure.places);
  const Stationary inside(block);
  auto values = eigenvalues_of(balanced(block, inside.is_reversible, inside.law), inside.is_reversible);
  if (one.is_closed)
    values.erase(std::ranges::max_element(values, {}, [](std::complex<double> value) { return value.real(); }));
  const auto second = std::ranges::max(values, {}, [](std::complex<double> value) { return std::abs(value); });
  const double modulus = std::min(std::abs(second), 1.0);
  if (modulus < 0.999 || (one.is_closed && std::abs(1.0 - second) > 0.01)) return {modulus, 1 - modulus};

  std::vector<double> exits;
  for (const u32 state : one.states) {
    double& exit = exits.emplace_back();
    matrix.for_row(
        state, [&](u32 to, double value) { exit += structure.class_of[to] != structure.class_of[state] ? value : 0; });
  }
  const double gap = gap_near_one(block, exits, inside.law, one.is_closed);
  return std::abs(gap - (1 - modulus)) < 1e-9 ? Gap{1 - gap, gap} : Gap{modulus, 1 - modulus};
}

}  // namespace

// The matrix is block triangular, so its eigenvalues are those of its classes.
Gap spectral_gap(const Matrix& matrix, const Structure& structure) {
  if (structure.closed.size() > 1 || structure.classes[structure.closed[0]].period > 1) return {1, 0};
  Gap least;
  for (const Class& one : structure.classes)
    least = std::ranges::min(gap_of(matrix, structure, one), least, {}, &Gap::gap);
  return least;
}

}  // namespace ergodic::markov
