#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <span>
#include <vector>

namespace ergodic {

/// A radix-2 transform for convolutions, of four signals at once; spectra are in bit-reversed order. The libraries
/// choose their code by CPU, and --target-error must stop at the same draw on every one.
class Fourier {
 public:
  static constexpr size_t kLanes = 4;

  struct alignas(64) Element {
    std::array<double, kLanes> real{};
    std::array<double, kLanes> imaginary{};
  };

  /// `size` is a power of two.
  explicit Fourier(size_t size);

  void forward(std::span<Element> signal) const;

  /// Undoes `forward`, but for a factor of the size.
  void backward(std::span<Element> spectrum) const;

 private:
  std::vector<std::complex<double>> roots_;  // those for size n start at n / 2
};

}  // namespace ergodic
