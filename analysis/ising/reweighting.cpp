#include "analysis/ising/reweighting.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "analysis/jackknife.h"
#include "lib/core/math.h"

namespace ergodic::ising {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double kLeastOverlap = 0.05;
constexpr double kLeastSharedDraws = 40;

/// Bins of equal width, so narrow that one weight serves all draws in a bin.
struct Bins {
  Bins(std::span<const ScanPoint> points, double bins_per_sd) {
    double most = -std::numeric_limits<double>::infinity();
    double sd = std::numeric_limits<double>::infinity();
    for (const ScanPoint& point : points) {
      least = std::min(least, std::ranges::min(point.energy));
      most = std::max(most, std::ranges::max(point.energy));
      sd = std::min(sd, point.sd);
    }
    count = size_t(std::clamp(bins_per_sd * (most - least) / sd, 1.0, Reweighting::kMostBins));
    per_energy = (double(count) - 1e-6) / std::max(most - least, 1e-300);
  }

  size_t of(double energy) const { return size_t((energy - least) * per_energy); }

  double least = std::numeric_limits<double>::infinity();
  double per_energy = 0;
  size_t count = 0;
};

/// f - beta E by point and bin, with the free energies f of the trapezoid rule.
MatrixXd first_log_factors(std::span<const ScanPoint> points, std::span<const double> energies, double sites) {
  MatrixXd factors(points.size(), energies.size());
  double free_energy = 0;
  for (i64 k = 0; k < factors.rows(); ++k) {
    if (k > 0) free_energy += sites * (points[k].beta - points[k - 1].beta) * (points[k].mean + points[k - 1].mean) / 2;
    for (i64 bin = 0; bin < factors.cols(); ++bin)
      factors(k, bin) = free_energy - points[k].beta * sites * energies[bin];
  }
  return factors;
}

}  // namespace

bool overlap(const ScanPoint& low, const ScanPoint& high) {
  if (!(low.sd > 0 && high.sd > 0)) return false;
  // A tilt by beta keeps the ratio of two densities monotone, so they cross once, between the means.
  const double cut = (low.mean * high.sd + high.mean * low.sd) / (low.sd + high.sd);
  const auto share_below = [&](const ScanPoint& point) {
    return double(std::ranges::count_if(point.energy, [&](double e) { return e < cut; })) / double(point.energy.size());
  };
  const double shared = share_below(low) + 1 - share_below(high);
  return shared >= kLeastOverlap && shared * std::min(low.effective_size, high.effective_size) >= kLeastSharedDraws;
}

Reweighting::Reweighting(std::span<const ScanPoint> points, i64 sites, i64 blocks)
    : sites_(double(sites)), samples_(blocks + 1), least_beta_(points.front().beta), most_beta_(points.back().beta) {
  std::vector<std::vector<double>> counts(samples_, std::vector<double>(points.size()));
  fill_bins(points, counts);
  solve(points, counts);
}

void Reweighting::fill_bins(std::span<const ScanPoint> points, std::vector<std::vector<double>>& counts) {
  const Bins bins(points, 32);
  std::vector<std::pair<double, double>> totals(bins.count);
  for (const ScanPoint& point : points) {
    for (const double energy : point.energy) {
      totals[bins.of(energy)].first += 1;
      totals[bins.of(energy)].second += energy;
    }
  }
  std::vector<size_t> places;
  for (const auto& [count, sum] : totals) {
    places.push_back(energies_.size());
    if (count > 0) energies_.push_back(sum / count);
  }
  sums_.resize(energies_.size() * samples_);
  for (size_t k = 0; k < points.size(); ++k) {
    const Range all{0, std::ssize(points[k].energy)};
    counts[0][k] = double(all.size());
    for (size_t sample = 1; sample < samples_; ++sample) {
      const Range block = all.part(i64(sample) - 1, i64(samples_) - 1);
      counts[sample][k] = double(all.size() - block.size());
      for (i64 i = block.first; i < block.last; ++i) {
        const size_t bin = places[bins.of(points[k].energy[i])];
        const double e = points[k].energy[i] - energies_[bin];
        const double m = points[k].order[i];
        const Sums terms = {1, e, e * e, m, m * m, m * m * m * m};
        for (size_t t = 0; t < terms.size(); ++t) sums_[bin * samples_ + sample][t] += terms[t];
      }
    }
  }
  for (size_t bin = 0; bin < energies_.size(); ++bin) {
    const auto sums = std::span(sums_).subspan(bin * samples_, samples_);
    for (size_t t = 0; t < sums[0].size(); ++t) {
      for (const Sums& block : sums.subspan(1)) sums[0][t] += block[t];
      for (Sums& block : sums.subspan(1)) block[t] = sums[0][t] - block[t];
    }
  }
}

// Newton's method for the free energies, starting from the trapezoid rule. The last steps, and the jackknife's
// samples, are so near that one Hessian serves them.
void Reweighting::solve(std::span<const ScanPoint> points, const std::vector<std::vector<double>>& counts) {
  const auto size = std::ssize(points);
  const auto bins = std::ssize(energies_);
  MatrixXd factors =
      first_log_factors(points, energies_, sites_);  // then their exponentials, over a scale for each bin
  for (i64 bin = 0; bin < bins; ++bin) {
    log_divisors_.push_back(factors.col(bin).maxCoeff());
    for (double& factor : factors.col(bin))
      factor = factor - log_divisors_[bin] < -200 ? 0 : reproducible::exp(factor - log_divisors_[bin]);
  }

  VectorXd whole = VectorXd::Zero(size);
  Eigen::LLT<MatrixXd> hessian;
  for (size_t sample = 0; sample < samples_; ++sample) {
    const Eigen::Map<const VectorXd> draws(counts[sample].data(), size);
    VectorXd in_bins(bins);
    for (i64 bin = 0; bin < bins; ++bin) in_bins[bin] = sums_[bin * samples_ + sample][0];
    VectorXd shifts = whole;
    VectorXd divisors;
    double length = 1;
    for (int round = 0; round < 100; ++round) {
      const VectorXd scales = draws.array() * shifts.array().exp();
      divisors = factors.transpose() * scales;
      const VectorXd expected = scales.cwiseProduct(factors * in_bins.cwiseQuotient(divisors));
      if (sample == 0 && length > 0.01) {
        const MatrixXd root = scales.asDiagonal() * factors * in_bins.cwiseSqrt().cwiseQuotient(divisors).asDiagonal();
        MatrixXd matrix = (expected * (1 + 1e-10)).asDiagonal();  // so that rounding leaves it positive
        matrix.selfadjointView<Eigen::Lower>().rankUpdate(root, -1);
        matrix(0, 0) += draws[0];  // fixes the constant that the equations leave open
        hessian.compute(matrix);
      }
      const VectorXd step = hessian.solve(draws - expected);
      length = step.cwiseAbs().maxCoeff();
      if (length < 1e-8) break;
      shifts += step / std::max(length, 1.0);
    }
    if (sample == 0) whole = shifts;
    for (i64 bin = 0; bin < bins; ++bin) {
      for (double& sum : sums_[bin * samples_ + sample]) sum /= divisors[bin];
    }
  }
}

std::vector<Reweighting::Values> Reweighting::at(double beta) const {
  std::vector<double> log_weights;
  for (size_t bin = 0; bin < energies_.size(); ++bin)
    log_weights.push_back(-beta * sites_ * energies_[bin] - log_divisors_[bin]);
  const auto peak = size_t(std::ranges::max_element(log_weights) - log_weights.begin());
  std::vector<Sums> totals(samples_);
  for (size_t bin = 0; bin < energies_.size(); ++bin) {
    if (log_weights[bin] < log_weights[peak] - 50) continue;
    const double weight = reproducible::exp(log_weights[bin] - log_weights[peak]);
    const double shift = energies_[bin] - energies_[peak];
    for (size_t sample = 0; sample < samples_; ++sample) {
      Sums sums = sums_[bin * samples_ + sample];
      sums[2] += shift * (2 * sums[1] + shift * sums[0]);
      sums[1] += shift * sums[0];
      for (size_t t = 0; t < sums.size(); ++t) totals[sample][t] += weight * sums[t];
    }
  }
  std::vector<Values> values;
  for (Sums& sums : totals) {
    std::ranges::transform(sums, sums.begin(), [count = sums[0]](double sum) { return sum / count; });
    const auto [one, e, e2, m, m2, m4] = sums;
    values.push_back({energies_[peak] + e, m, beta * beta * sites_ * (e2 - e * e), beta * sites_ * (m2 - m * m),
                      1 - m4 / (3 * m2 * m2)});
  }
  return values;
}

double jackknife_error(std::span<const double> samples) { return Jackknife::error_of(samples.subspan(1)); }

}  // namespace ergodic::ising
