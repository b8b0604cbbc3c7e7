#include "analysis/ranks.h"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

#include "lib/core/large_vector.h"
#include "lib/core/math.h"

namespace ergodic {
namespace {

/// The normal quantile function below 1/2, as Taylor series about 64 points per octave. It is right to 1e-13.
class Quantiles {
 public:
  static const Quantiles& table() {
    static const Quantiles kTable;
    return kTable;
  }

  double operator()(double p) const {
    const u64 bits = std::bit_cast<u64>(p);
    const double h = p - std::bit_cast<double>(bits >> kShift << kShift | kMiddle);
    const auto& c = series_[(bits >> kShift) - kFirst];
    const double square = h * h;
    return (c[0] + h * c[1]) + square * ((c[2] + h * c[3]) + square * (c[4] + h * c[5]));
  }

 private:
  static constexpr int kShift = 52 - 6;
  static constexpr u64 kMiddle = u64{1} << (kShift - 1);
  static constexpr u64 kFirst = std::bit_cast<u64>(0x1p-32) >> kShift;
  static constexpr u64 kLast = std::bit_cast<u64>(0.5) >> kShift;

  Quantiles() {
    for (u64 i = kFirst; i <= kLast; ++i) {
      const double z = -std::numbers::sqrt2 * boost::math::erfc_inv(2 * std::bit_cast<double>(i << kShift | kMiddle));
      const double s = z * z;
      const double w = std::sqrt(2 * std::numbers::pi) * reproducible::exp(s / 2);
      const double w2 = w * w;
      series_[i - kFirst] = {z,
                             w,
                             w2 * z / 2,
                             w2 * w * (1 + 2 * s) / 6,
                             w2 * w2 * z * (7 + 6 * s) / 24,
                             w2 * w2 * w * (7 + s * (46 + 24 * s)) / 120};
    }
  }

  std::array<std::array<double, 6>, kLast - kFirst + 1> series_{};
};

/// Merges outwards from the centre. The result is in the order of the values.
std::vector<u32> folded_ranks(std::span<const double> values, double centre) {
  auto ranks = large_vector<u32>(values.size());
  const auto size = std::ssize(values);
  i64 right = std::ranges::lower_bound(values, centre) - values.begin();
  i64 left = right - 1;
  const auto distance = [&](i64 place) { return u64(place) < u64(size) ? std::abs(values[place] - centre) : HUGE_VAL; };
  while (left >= 0 || right < size) {
    const double to_left = distance(left);
    const double to_right = distance(right);
    const i64 before = right - left - 1;
    const i64 goes_left = i64(to_left < to_right);
    const i64 next = right + goes_left * (left - right);
    const double nearest = std::min(to_left, to_right);
    if (to_left != to_right && distance(next + 1 - 2 * goes_left) != nearest) {
      ranks[next] = u32(2 * before + 2);
      left -= goes_left;
      right += 1 - goes_left;
      continue;
    }
    const i64 last_left = left;
    const i64 first_right = right;
    while (left >= 0 && distance(left) == nearest) --left;
    while (right < size && distance(right) == nearest) ++right;
    std::fill(ranks.begin() + left + 1, ranks.begin() + last_left + 1, u32(before + right - left));
    std::fill(ranks.begin() + first_right, ranks.begin() + right, u32(before + right - left));
  }
  return ranks;
}

}  // namespace

Ranking::Ranking(const SortedDraws& sorted, i64 chains, i64 length, double centre)
    : chains_(chains), length_(length), count_(sorted.values.size()), ranks_(large_vector<Ranks>(chains * length)) {
  const auto folded = folded_ranks(sorted.values, centre);
  for (size_t first = 0, last = 0; first < count_; first = last) {
    for (last = first + 1; last < count_ && sorted.values[last] == sorted.values[first];) ++last;
    for (size_t i = first; i < last; ++i) {
      __builtin_prefetch(&ranks_[sorted.indices[std::min(i + 32, count_ - 1)]], 1);
      ranks_[sorted.indices[i]] = {u32(first + 1 + last), folded[i]};
    }
  }
}

Series Ranking::scores_of(u32 Ranks::*kind) const {
  return Series::halves(chains_, length_, [this, kind](i64 index, std::span<double> scores) {
    const Quantiles& quantile = Quantiles::table();
    const auto middle = i64(count_) + 1;
    const double scale = 0.5 / (double(count_) + 0.25);
    const Ranks* ranks = ranks_.data() + index;
    for (size_t i = 0; i < scores.size(); ++i) {
      const i64 excess = i64(ranks[i].*kind) - middle;
      scores[i] = std::copysign(quantile((double(middle - std::abs(excess)) - 0.75) * scale), double(excess));
    }
  });
}

}  // namespace ergodic
