#include "analysis/ising/critical_point.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "lib/core/math.h"

namespace ergodic::ising {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The jackknife's samples of a cumulant, and its slope.
struct Local {
  VectorXd samples;
  double slope = 0;
};

double error_of(const VectorXd& samples) { return jackknife_error({samples.data(), size_t(samples.size())}); }

VectorXd binder_samples(const Reweighting& stretch, double beta) {
  const auto values = stretch.at(beta);
  VectorXd samples(values.size());
  std::ranges::transform(values, samples.begin(), [](const auto& sample) { return sample[kBinderPlace]; });
  return samples;
}

std::optional<Local> local_at(const BinderCurve& curve, double beta) {
  for (const Reweighting* stretch : curve.stretches) {
    if (beta < stretch->least_beta() || beta > stretch->most_beta()) continue;
    constexpr double kStep = 1e-7;
    const VectorXd samples = binder_samples(*stretch, beta);
    return Local{samples, (binder_samples(*stretch, beta + kStep)[0] - samples[0]) / kStep};
  }
  return std::nullopt;
}

/// The last beta at which the difference is clearly negative, and the next at which it is clearly positive.
std::optional<std::pair<double, double>> bracket(const Reweighting& smaller, const Reweighting& larger) {
  constexpr int kSteps = 64;
  const double least = std::max(smaller.least_beta(), larger.least_beta());
  const double most = std::min(smaller.most_beta(), larger.most_beta());
  std::optional<double> below;
  for (int step = 0; step <= kSteps && least < most; ++step) {
    const double beta = std::lerp(least, most, double(step) / kSteps);
    const VectorXd difference = binder_samples(larger, beta) - binder_samples(smaller, beta);
    if (difference[0] < -3 * error_of(difference)) below = beta;
    if (difference[0] > 3 * error_of(difference) && below) return {{*below, beta}};
  }
  return std::nullopt;
}

struct Fit {
  Crossing limit;
  double chi_squared = 0;
};

/// Gauss-Newton steps in beta; the fit is linear in U* and b.
std::optional<Fit> fit(std::span<const BinderCurve> curves, double beta, double exponent) {
  const auto sizes = std::ssize(curves);
  for (int round = 0; round < 20; ++round) {
    MatrixXd design(sizes, 3);
    MatrixXd samples;
    for (i64 i = 0; i < sizes; ++i) {
      const auto local = local_at(curves[i], beta);
      if (!local) return std::nullopt;
      const double weight = 1 / error_of(local->samples);
      const double length = double(curves[i].lattice.sides[0]) / double(curves[0].lattice.sides[0]);
      design.row(i) << -weight * local->slope, weight, weight * reproducible::pow(length, -exponent);
      samples.conservativeResize(sizes, local->samples.size());
      samples.row(i) = weight * local->samples;
    }
    const MatrixXd solutions = MatrixXd(design.transpose() * design).ldlt().solve(design.transpose() * samples);
    beta += solutions(0, 0);
    if (std::abs(solutions(0, 0)) > 1e-3 * error_of(solutions.row(0))) continue;
    return Fit{{{beta, error_of(solutions.row(0))}, {solutions(1, 0), error_of(solutions.row(1))}},
               (design * solutions.col(0) - samples.col(0)).squaredNorm()};
  }
  return std::nullopt;
}

/// In 3D that of Hasenbusch (2010). In 2D the cumulant's leading corrections come from the susceptibility's background,
/// or from free edges.
double correction_exponent(const Lattice& lattice) {
  if (lattice.dimension() == 3) return 0.83;
  return lattice.periodic ? 1.75 : 1;
}

}  // namespace

std::optional<Crossing> find_crossing(const BinderCurve& smaller, const BinderCurve& larger) {
  for (const Reweighting* of_smaller : smaller.stretches) {
    for (const Reweighting* of_larger : larger.stretches) {
      const auto found = bracket(*of_smaller, *of_larger);
      if (!found) continue;
      auto [below, above] = *found;
      for (int round = 0; round < 30; ++round) {
        const double beta = (below + above) / 2;
        (binder_samples(*of_larger, beta)[0] < binder_samples(*of_smaller, beta)[0] ? below : above) = beta;
      }
      const Local a = local_at(smaller, below).value();
      const Local b = local_at(larger, below).value();
      const VectorXd shifts = (a.samples - b.samples) / (b.slope - a.slope);
      return Crossing{{below, error_of(shifts)}, {a.samples[0], error_of(a.samples + a.slope * shifts)}};
    }
  }
  return std::nullopt;
}

// The extrapolation's error is the largest change from an exponent that is a quarter smaller or larger and, beyond its
// noise, from leaving out the smallest size. A poor fit widens the statistical part.
std::optional<CriticalPoint> extrapolate(const std::vector<BinderCurve>& curves, const Crossing& last) {
  const double exponent = correction_exponent(curves[0].lattice);
  const auto main = fit(curves, last.beta.value, exponent);
  if (!main) return std::nullopt;
  std::vector others = {fit(curves, last.beta.value, 0.75 * exponent), fit(curves, last.beta.value, 1.25 * exponent)};
  if (curves.size() > 3) others.push_back(fit(std::span(curves).subspan(1), last.beta.value, exponent));

  CriticalPoint point{main->limit, 0, exponent, main->chi_squared};
  const double misfit = curves.size() > 3 ? std::max(1.0, main->chi_squared / double(curves.size() - 3)) : 1;
  for (const auto member : {&Crossing::binder, &Crossing::beta}) {
    Figure& figure = point.limit.*member;
    double change = 0;
    for (size_t i = 0; i < others.size(); ++i) {
      if (!others[i]) return std::nullopt;
      const Figure& other = others[i]->limit.*member;
      const double noise = i < 2 ? 0 : std::max(0.0, other.error * other.error - figure.error * figure.error);
      change = std::max(change, std::pow(other.value - figure.value, 2) - noise);
    }
    point.extrapolation_error = std::sqrt(change);
    figure.error = std::sqrt(misfit * figure.error * figure.error + change);
  }
  return point;
}

}  // namespace ergodic::ising
