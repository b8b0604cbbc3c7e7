#include "analysis/autocovariance.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>

#include "analysis/fourier.h"
#include "analysis/moments.h"
#include "lib/core/large_vector.h"
#include "lib/core/simd.h"

namespace ergodic {
namespace {

constexpr i64 kMostDirectLags = 112;  // beyond this the transform is faster

/// Adds the products at 16 lags, of a multiple of 16 values. `later` begins at the first lag. Values that lie four
/// apart share most of their loads.
void add_lags(std::span<const double> values, const double* later, double* sums) {
  with_best_instructions([&](auto /*has_bit_instructions*/) ERGODIC_INLINED {
    using Four = double __attribute__((vector_size(32)));
    Four partial[8] = {};  // NOLINT(*-c-arrays): std::array would drop the vector's alignment
    for (size_t block = 0; block < values.size(); block += 16) {
      for (size_t i = block; i < block + 4; ++i) {
        ERGODIC_UNROLL
        for (size_t j = 0; j < 16; ++j) {
          Four four;
          std::memcpy(&four, later + i + 4 * (j / 4 + j % 4), sizeof four);
          partial[j % 8] += values[i + j / 4 * 4] * four;
        }
      }
    }
    for (size_t lag = 0; lag < 16; ++lag) sums[lag] += partial[lag / 4][lag % 4] + partial[4 + lag / 4][lag % 4];
  });
}

/// Many short variables need the same transform.
const Fourier& fourier_of(size_t size, std::optional<Fourier>& large) {
  thread_local std::pair<size_t, std::optional<Fourier>> last;
  if (size > 4096) return large.emplace(size);
  if (std::exchange(last.first, size) != size) last.second.emplace(size);
  return *last.second;
}

/// Adds a block's products with itself and with the block before it, if there is one.
void add_to_spectrum(std::span<const Fourier::Element> block, const Fourier::Element* before,
                     std::span<std::complex<double>> spectrum) {
  for (size_t k = 0; k < block.size(); ++k) {
    const auto& [x, y] = block[k];
    const double sign = k < block.size() / 2 ? 1 : -1;
    for (size_t i = 0; i < Fourier::kLanes; ++i) {
      const double old_x = before != nullptr ? sign * before[k].real[i] : 0;
      const double old_y = before != nullptr ? sign * before[k].imaginary[i] : 0;
      spectrum[k] += std::complex((x[i] + old_x) * x[i] + (y[i] + old_y) * y[i], old_x * y[i] - old_y * x[i]);
    }
  }
}

}  // namespace

Autocovariance::Autocovariance(Series series, i64 first_lags) : series_(std::move(series)) {
  add_products(first_lags <= kMostDirectLags ? first_lags : 1);
}

void Autocovariance::find_more_lags() {
  const i64 known = std::ssize(sums_);
  // Past lag 48, a correlation that is still high will need the transform anyway.
  const bool is_near_end =
      known == kLagsAtOnce || (known > kLagsAtOnce && known < kMostDirectLags && sums_.back() < 0.1 * sums_[0]);
  if (is_near_end) return add_products(32);
  transform_blocks(std::min(known < 2048 ? 2048 : 16 * known, i64(std::bit_ceil(u64(series_.length)))));
}

void Autocovariance::add_products(i64 lags) {
  const i64 first = std::ssize(sums_);
  const i64 length = series_.length;
  sums_.resize(first + lags);
  auto centred = large_vector<double>(length + 2 * kLagsAtOnce);
  const auto values = std::span(centred).first(length);
  for (i64 chain = 0; chain < series_.chains; ++chain) {
    series_.fill(chain, 0, values);
    if (first == 0) means_.push_back(mean_of(values));
    for (double& value : values) value -= means_[chain];
    if (lags == 1) sums_[0] += sum_of_powers(values, 0, 2);
    for (i64 lag = first; lag + kLagsAtOnce <= first + lags && lag < length; lag += kLagsAtOnce) {
      add_lags(std::span(centred).first(round_up(length - lag, kLagsAtOnce)), &centred[lag], &sums_[lag]);
    }
  }
}

// A block of `lags` values, padded with as many zeros, meets itself and the next block. The next block's shift by half
// the transform is a sign on the odd frequencies, which fill the later half of a spectrum. Two chains share a lane,
// since the real part of the result is the sum of theirs.
void Autocovariance::transform_blocks(i64 lags) {
  constexpr auto kLanes = i64(Fourier::kLanes);
  const size_t size = 2 * lags;
  std::optional<Fourier> large;
  const Fourier& fourier = fourier_of(size, large);
  auto block = large_vector<Fourier::Element>(size);
  auto before = large_vector<Fourier::Element>(series_.length > lags ? size : 0);
  std::vector<std::complex<double>> spectrum(size);
  std::vector<double> values(lags);
  for (i64 first_chain = 0; first_chain < series_.chains; first_chain += 2 * kLanes) {
    for (i64 first = 0; first < series_.length; first += lags) {
      if (first > 0) std::swap(block, before);
      std::ranges::fill(block, Fourier::Element());
      const auto some = std::span(values).first(std::min(lags, series_.length - first));
      for (i64 i = 0; i < std::min(2 * kLanes, series_.chains - first_chain); ++i) {
        series_.fill(first_chain + i, first, some);
        const auto part = i < kLanes ? &Fourier::Element::real : &Fourier::Element::imaginary;
        for (size_t k = 0; k < some.size(); ++k) (block[k].*part)[i % kLanes] = some[k] - means_[first_chain + i];
      }
      fourier.forward(block);
      add_to_spectrum(block, first > 0 ? before.data() : nullptr, spectrum);
    }
  }
  for (size_t k = 0; k < size; ++k) block[k] = {{spectrum[k].real()}, {spectrum[k].imag()}};
  fourier.backward(block);
  sums_.resize(lags);
  for (i64 lag = 0; lag < lags; ++lag) sums_[lag] = block[lag].real[0] / double(size);
}

}  // namespace ergodic
