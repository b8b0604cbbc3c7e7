#include "analysis/fourier.h"

#include "lib/core/math.h"

namespace ergodic {

Fourier::Fourier(size_t size) : size_(size), roots_{std::vector<double>(size), std::vector<double>(size)} {
  const size_t half = size / 2;
  for (size_t k = 0; k < half; ++k) {
    const auto root = reproducible::half_turns(-double(k) / double(half));
    roots_[0][half + k] = root.real();
    roots_[1][half + k] = root.imag();
  }
  for (auto& part : roots_) {
    for (size_t k = half; k-- > 1;) part[k] = part[2 * k];
  }
}

// Decimation in frequency, and its inverse step by step.
template <bool kForward>
void Fourier::transform(double* real, double* imaginary, size_t size) const {
  const size_t half = size / 2;
  const auto recurse = [&] {
    if (half < 2) return;
    transform<kForward>(real, imaginary, half);
    transform<kForward>(real + half, imaginary + half, half);
  };
  if (!kForward) recurse();
  const double* cosine = &roots_[0][half];
  const double* sine = &roots_[1][half];
#pragma omp simd
  for (size_t k = 0; k < half; ++k) {
    const double x = kForward ? real[k + half] : real[k + half] * cosine[k] + imaginary[k + half] * sine[k];
    const double y = kForward ? imaginary[k + half] : imaginary[k + half] * cosine[k] - real[k + half] * sine[k];
    const double dx = real[k] - x;
    const double dy = imaginary[k] - y;
    real[k] += x;
    imaginary[k] += y;
    real[k + half] = kForward ? dx * cosine[k] - dy * sine[k] : dx;
    imaginary[k + half] = kForward ? dy * cosine[k] + dx * sine[k] : dy;
  }
  if (kForward) recurse();
}

template void Fourier::transform<true>(double*, double*, size_t) const;
template void Fourier::transform<false>(double*, double*, size_t) const;

}  // namespace ergodic
