#include "lib/density/learning.h"

#include <Eigen/Cholesky>
#include <bit>

namespace ergodic {
namespace {

/// The best scale along a direction in which the density is a standard normal one.
constexpr double kNormalScale = 2.3;

using Matrix = Eigen::Map<Eigen::MatrixXd>;
using Vector = Eigen::Map<Eigen::VectorXd>;

/// Some short windows find a narrow ridge. Later ones end after 1536, 3072, ... steps, which leaves the scales time to
/// settle before a warm-up can end.
bool ends_window(i64 steps) {
  if (steps < 1024) return steps >= kFirstWindow && steps <= 768 && steps % 64 == 0;
  return steps % 3 == 0 && std::has_single_bit(u64(steps / 3));
}

// All is done in the white coordinates, where the covariance is well conditioned whatever the units. It is shrunk
// towards its diagonal by as much as a short window needs, and that towards what the scales suggest.
void take_window(Walker& walker) {
  const auto size = std::ssize(walker.free);
  const auto count = double(walker.in_window);
  Matrix shape(walker.shape.data(), size, size);
  Vector scales(walker.scales.data(), size);
  Vector white(walker.white.data(), size);
  const Eigen::VectorXd mean = Vector(walker.sums.data(), size) / count;
  Eigen::MatrixXd covariance = Matrix(walker.products.data(), size, size) / count;
  const Eigen::VectorXd variances =
      (count * covariance.diagonal() + 3 * (scales / kNormalScale).cwiseAbs2()) / (count + 3);
  const double doubt = std::min(1.0, double(size * size) / (count * count) * 25);
  covariance *= (1 - doubt) * count / (count + 3);
  covariance.diagonal() = variances;
  const Eigen::LLT<Eigen::MatrixXd> root(covariance);
  if (root.info() != Eigen::Success || !covariance.allFinite()) return;

  white = root.matrixL().solve(white - mean).eval();
  shape = (shape * root.matrixL()).eval();
  Vector(walker.centre.data(), size) = Vector(walker.free.data(), size) - shape * white;
  scales.fill(kNormalScale);
}

}  // namespace

void begin_learning(Walker& walker) {
  const size_t size = walker.free.size();
  walker.centre = walker.free;
  walker.shape = walker.products = std::vector<double>(size * size);
  for (size_t i = 0; i < size; ++i) walker.shape[i * size + i] = 1;
}

void learn(Walker& walker, bool learns_shape) {
  const size_t size = walker.free.size();
  ++walker.lessons;
  const auto before = double(walker.in_window++);
  // Welford's update, of the lower triangle.
  double* deviations = walker.scratch.data();
  for (size_t i = 0; i < size && learns_shape; ++i) {
    deviations[i] = before > 0 ? walker.white[i] - walker.sums[i] / before : 0;
    walker.sums[i] += walker.white[i];
  }
  for (size_t j = 0; j < size && learns_shape; ++j) {
    const double factor = deviations[j] * before / (before + 1);
    for (size_t i = j; i < size; ++i) walker.products[j * size + i] += factor * deviations[i];
  }
  if (!ends_window(walker.lessons)) return;
  if (learns_shape && walker.lessons > kFirstWindow) take_window(walker);
  std::ranges::fill(walker.sums, 0);
  std::ranges::fill(walker.products, 0);
  walker.in_window = 0;
}

}  // namespace ergodic
