#pragma once

#include <array>
#include <span>
#include <vector>

#include "lib/io/run_data.h"
#include "lib/ising/system.h"

namespace ergodic::ising {

inline constexpr std::array kReweightedNames = {"energy", "abs_magnetization", "specific_heat", "susceptibility",
                                                "binder"};
inline constexpr size_t kBinderPlace = 4;

/// The draws of one point of a scan, chain after chain.
struct ScanPoint {
  double beta = 0;
  double mean = 0;  ///< of the energy, as are the next two
  double sd = 0;
  double effective_size = 0;
  std::vector<double> energy;
  std::vector<double> order;
};

/// Whether the energies of two points overlap enough to go from one to the other.
bool overlap(const ScanPoint& low, const ScanPoint& high);

/// The multiple-histogram method (Ferrenberg and Swendsen 1989), with a blocked jackknife. A block holds the same
/// stretch of the same chains at every point, so it allows for the correlations that tempering makes.
class Reweighting {
 public:
  static constexpr double kMostBins = 8192;

  using Values = std::array<double, kReweightedNames.size()>;

  /// The points are in ascending order of beta, and each overlaps the next.
  Reweighting(std::span<const ScanPoint> points, i64 sites, i64 blocks);

  /// From all draws, and then without each block in turn.
  std::vector<Values> at(double beta) const;

  double least_beta() const { return least_beta_; }
  double most_beta() const { return most_beta_; }

 private:
  /// The count, then the sums of the powers of the energy's distance from the bin's mean and of the order: e, e^2, m,
  /// m^2, m^4.
  using Sums = std::array<double, 6>;

  void fill_bins(std::span<const ScanPoint> points, std::vector<std::vector<double>>& counts);
  void solve(std::span<const ScanPoint> points, const std::vector<std::vector<double>>& counts);

  double sites_;
  size_t samples_;  // the blocks, and 1
  double least_beta_;
  double most_beta_;
  std::vector<double> energies_;      // by bin
  std::vector<double> log_divisors_;  // by bin
  std::vector<Sums> sums_;            // by bin and sample; in the end, over the sample's share of the divisor
};

/// The standard error of a figure that was computed as Reweighting::at computes its values.
double jackknife_error(std::span<const double> samples);

}  // namespace ergodic::ising
