#include "analysis/fourier.h"

#include "lib/core/integers.h"
#include "lib/core/math.h"
#include "lib/core/simd.h"

namespace ergodic {
namespace {

using Element = Fourier::Element;

template <bool kForward>
ERGODIC_INLINE void butterflies(Element* __restrict low, Element* __restrict high, const std::complex<double>* roots,
                                size_t count) {
  for (size_t k = 0; k < count; ++k) {
    const double cosine = roots[k].real();
    const double sine = roots[k].imag();
#pragma omp simd
    for (size_t i = 0; i < Fourier::kLanes; ++i) {
      const double x = kForward ? high[k].real[i] : high[k].real[i] * cosine + high[k].imaginary[i] * sine;
      const double y = kForward ? high[k].imaginary[i] : high[k].imaginary[i] * cosine - high[k].real[i] * sine;
      const double dx = low[k].real[i] - x;
      const double dy = low[k].imaginary[i] - y;
      low[k].real[i] += x;
      low[k].imaginary[i] += y;
      high[k].real[i] = kForward ? dx * cosine - dy * sine : dx;
      high[k].imaginary[i] = kForward ? dy * cosine + dx * sine : dy;
    }
  }
}

// Decimation in frequency, and its inverse step by step. Halves that fit the cache are finished stage by stage.
template <bool kForward>
void transform(std::span<Element> signal, const std::complex<double>* roots) {
  const size_t half = signal.size() / 2;
  const bool recurses = signal.size() > 256;
  const auto do_halves = [&] {
    transform<kForward>(signal.first(half), roots);
    transform<kForward>(signal.last(half), roots);
  };
  if (recurses && !kForward) do_halves();
  with_best_instructions([&](auto /*has_bit_instructions*/) ERGODIC_INLINED {
    for (size_t stage = 1; stage <= (recurses ? 1 : half); stage *= 2) {
      const size_t count = kForward || recurses ? half / stage : stage;
      for (size_t first = 0; first < signal.size(); first += 2 * count) {
        butterflies<kForward>(&signal[first], &signal[first + count], roots + count, count);
      }
    }
  });
  if (recurses && kForward) do_halves();
}

}  // namespace

Fourier::Fourier(size_t size) : roots_(size) {
  const size_t half = size / 2;
  for (size_t k = 0; k < half; ++k) roots_[half + k] = reproducible::half_turns(-double(k) / double(half));
  for (size_t k = half; k-- > 1;) roots_[k] = roots_[2 * k];
}

void Fourier::forward(std::span<Element> signal) const { transform<true>(signal, roots_.data()); }
void Fourier::backward(std::span<Element> spectrum) const { transform<false>(spectrum, roots_.data()); }

}  // namespace ergodic
