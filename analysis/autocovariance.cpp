#include "analysis/autocovariance.h"

#include <algorithm>
#include <array>
#include <bit>

#include "analysis/fourier.h"
#include "analysis/moments.h"

namespace ergodic {
namespace {

constexpr i64 kLagsAtOnce = 16;
constexpr i64 kMostDirectLags = 96;  // beyond this the transform is faster

}  // namespace

Autocovariance::Autocovariance(const Draws& draws) : draws_(draws) {
  for (i64 chain = 0; chain < draws.chains; ++chain) means_.push_back(mean_of(draws.chain(chain)));
}

double Autocovariance::operator()(i64 lag) {
  while (lag >= i64(sums_.size())) lag < kMostDirectLags ? add_next_lags() : compute_all_lags();
  return sums_[lag] / double(draws_.values.size());
}

void Autocovariance::add_next_lags() {
  const auto first = i64(sums_.size());
  std::array<double, kLagsAtOnce> sums{};
  std::vector<double> centred(draws_.length + kLagsAtOnce);
  for (i64 chain = 0; chain < draws_.chains; ++chain) {
    std::ranges::transform(draws_.chain(chain), centred.begin(), [mean = means_[chain]](double x) { return x - mean; });
    for (i64 i = 0; i + first < draws_.length; ++i) {
#pragma omp simd
      for (i64 lag = 0; lag < kLagsAtOnce; ++lag) sums[lag] += centred[i] * centred[i + first + lag];
    }
  }
  sums_.insert(sums_.end(), sums.begin(), sums.end());
}

void Autocovariance::compute_all_lags() {
  const size_t size = std::bit_ceil(2 * size_t(draws_.length));
  const Fourier fourier(size);
  std::vector<double> power(size);
  Fourier::Signal signal;
  // Two chains share a transform: the real part of the result is the sum of theirs.
  for (i64 chain = 0; chain < draws_.chains; chain += 2) {
    for (i64 part = 0; part < 2; ++part) {
      signal[part].assign(size, 0);
      if (chain + part == draws_.chains) break;
      std::ranges::transform(draws_.chain(chain + part), signal[part].begin(),
                             [mean = means_[chain + part]](double x) { return x - mean; });
    }
    fourier.forward(signal);
    for (size_t k = 0; k < size; ++k) power[k] += signal[0][k] * signal[0][k] + signal[1][k] * signal[1][k];
  }
  signal[0] = std::move(power);
  signal[1].assign(size, 0);
  fourier.backward(signal);
  sums_ = std::move(signal[0]);
  for (double& sum : sums_) sum /= double(size);
}

}  // namespace ergodic
