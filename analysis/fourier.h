#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace ergodic {

/// A radix-2 transform for convolutions; spectra are in bit-reversed order. The libraries choose their code by
/// CPU, and --target-error must stop at the same draw on every one.
class Fourier {
 public:
  using Signal = std::array<std::vector<double>, 2>;  ///< real and imaginary parts

  /// `size` is a power of two.
  explicit Fourier(size_t size);

  void forward(Signal& signal) const { transform<true>(signal[0].data(), signal[1].data(), size_); }

  /// Undoes `forward`, but for a factor of the size.
  void backward(Signal& signal) const { transform<false>(signal[0].data(), signal[1].data(), size_); }

 private:
  template <bool kForward>
  void transform(double* real, double* imaginary, size_t size) const;

  size_t size_;
  Signal roots_;  // those for size n start at n / 2
};

}  // namespace ergodic
