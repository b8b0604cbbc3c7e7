#include "lib/markov/elimination.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lib/core/error.h"
#include "lib/core/large_vector.h"
#include "lib/markov/dense.h"
#include "lib/markov/scaled.h"
#include "lib/parallel/resources.h"

namespace ergodic::markov {
namespace {

/// A few minutes.
constexpr double kMostWork = 2e12;

/// Scales a weight and the inflows alike where they near the limits of the type, and returns the power of 2 taken out.
int bring_into_range(long double& weight, std::span<long double> inflows) {
  const bool is_small = weight < 0x1p-4000L && weight > 0 && std::ranges::max(inflows) < 0x1p-2000L;
  if (!is_small && !(weight > 0x1p4000L)) return 0;
  const int shift = std::ilogb(weight);
  for (long double& inflow : inflows) inflow = std::ldexp(inflow, -shift);
  weight = std::ldexp(weight, -shift);
  return shift;
}

/// 0 times an overflow is 0 here.
void add_weighted(double& sum, double weight, double value) { sum += weight > 0 ? weight * value : 0; }

}  // namespace

class Elimination::Assembly {
 public:
  Assembly(Elimination& result, const Matrix& matrix, std::span<const double> exits)
      : result_(result), order_(result.ordering_), matrix_(matrix), exits_(exits), local_(matrix.size(), kNone) {
    if (order_.fronts.size() > 1) back_ = matrix.transposed();
  }

  void take(const Ordering::Front& front) {
    const auto children = std::span(waiting_).last(front.children);
    const auto others = find_others(front, children);
    size_ = front.pivots + others.size();
    stride_ = size_ + 1;  // the last column is the exit
    if (size_ * stride_ > dense_.size()) {
      dense_ = large_vector<double>(size_ * stride_);
    } else {
      std::fill_n(dense_.begin(), size_ * stride_, 0);
    }
    add_entries(front);
    for (const Remainder& child : children) add_remainder(child);
    if (!children.empty()) remainders_.resize(children.front().offset);
    waiting_.resize(waiting_.size() - children.size());

    const View dense{dense_.data(), stride_};
    eliminate(dense, size_, stride_, std::span(result_.pivots_).subspan(front.first, front.pivots));
    if (order_.fronts.size() == 1) {
      result_.factors_ = std::move(dense_);
      return;
    }
    const auto keep = [&](std::vector<double>& to, Range rows, Range columns) {
      for (i64 i = rows.first; i < rows.last; ++i)
        to.insert(to.end(), dense.row(i) + columns.first, dense.row(i) + columns.last);
    };
    const Range pivots{0, front.pivots};
    const Range rest{front.pivots, i64(size_)};
    keep(result_.factors_, {0, rest.last}, pivots);
    if (!exits_.empty()) keep(result_.factors_, pivots, rest);
    result_.factor_starts_.push_back(result_.factors_.size());
    if (!others.empty()) waiting_.push_back({result_.others_.vertices() - 1, remainders_.size()});
    keep(remainders_, rest, {rest.first, rest.last + 1});
  }

 private:
  static constexpr u32 kNone = ~0U;

  /// What is left of a front, until its parent takes it.
  struct Remainder {
    size_t front = 0;
    size_t offset = 0;
  };

  /// Also numbers the places within the front.
  std::span<const u32> find_others(const Ordering::Front& front, std::span<const Remainder> children) {
    const u32 end = front.first + front.pivots;
    found_.clear();
    const auto note = [&](u32 place) {
      if (place >= end && std::exchange(local_[place], kNone - 1) != kNone - 1) found_.push_back(place);
    };
    for (u32 place = front.first; place < end && end < local_.size(); ++place) {
      for (const Matrix* half : {&matrix_, &std::as_const(back_)}) {
        half->for_row(order_.states[place], [&](u32 other, double /*value*/) { note(order_.places[other]); });
      }
    }
    for (const Remainder& child : children) std::ranges::for_each(result_.others_.targets_of(child.front), note);
    std::ranges::sort(found_);
    std::iota(&local_[front.first], &local_[front.first] + front.pivots, 0);
    for (u32 i = 0; i < found_.size(); ++i) local_[found_[i]] = front.pivots + i;
    std::ranges::copy(found_, std::back_inserter(result_.others_.targets));
    result_.others_.end_vertex();
    return found_;
  }

  void add_entries(const Ordering::Front& front) {
    const u32 end = front.first + front.pivots;
    for (u32 place = front.first; place < end; ++place) {
      const u32 state = order_.states[place];
      double* row = &dense_[local_[place] * stride_];
      if (!exits_.empty()) row[size_] = exits_[state];
      matrix_.for_row(state, [&](u32 to, double value) {
        if (order_.places[to] >= front.first) row[local_[order_.places[to]]] = value;
      });
      if (end == local_.size()) continue;
      back_.for_row(state, [&](u32 from, double value) {
        if (order_.places[from] >= end) dense_[local_[order_.places[from]] * stride_ + local_[place]] = value;
      });
    }
  }

  void add_remainder(const Remainder& child) {
    const auto places = result_.others_.targets_of(child.front);
    columns_.resize(places.size() + 1);
    std::ranges::transform(places, columns_.begin(), [&](u32 place) { return local_[place]; });
    columns_.back() = u32(size_);
    const double* values = &remainders_[child.offset];
    for (size_t i = 0; i < places.size(); ++i, values += columns_.size()) {
      double* row = &dense_[columns_[i] * stride_];
      for (size_t j = 0; j < columns_.size(); ++j) row[columns_[j]] += values[j];
    }
  }

  Elimination& result_;
  const Ordering& order_;
  const Matrix& matrix_;
  Matrix back_;
  std::span<const double> exits_;
  std::vector<u32> local_;  // by place
  std::vector<u32> found_;
  std::vector<u32> columns_;
  std::vector<double> dense_;
  size_t size_ = 0;
  size_t stride_ = 0;
  std::vector<Remainder> waiting_;
  std::vector<double> remainders_;
};

std::optional<Ordering> Elimination::plan(const Matrix& matrix, bool has_exits) {
  // The fronts and their remainders may take some times as much as the factors.
  const double bytes_per_entry = has_exits ? 48 : 40;
  return Ordering::find(matrix, matrix.size() > 1000 ? usable_memory() / bytes_per_entry : HUGE_VAL, kMostWork);
}

Elimination::Elimination(const Matrix& matrix, std::span<const double> exits, Ordering ordering)
    : ordering_(std::move(ordering)), pivots_(matrix.size()) {
  if (ordering_.fronts.size() > 1) factors_.reserve((exits.empty() ? 1 : 2) * ordering_.entries);
  advise_huge_pages(factors_.data(), sizeof(double) * factors_.capacity());
  Assembly assembly(*this, matrix, exits);
  for (const auto& front : ordering_.fronts) assembly.take(front);
}

std::optional<Elimination> Elimination::of(const Matrix& matrix, std::span<const double> exits) {
  auto ordering = plan(matrix, !exits.empty());
  if (!ordering) return std::nullopt;
  return Elimination(matrix, exits, std::move(*ordering));
}

Elimination::Front Elimination::front(size_t index) const {
  const auto& [first, pivots, children] = ordering_.fronts[index];
  const auto others = others_.targets_of(index);
  const double* columns = &factors_[factor_starts_[index]];
  // A single front is kept as it was eliminated, with its exits.
  return {first,  pivots,  pivots + size_t(ordering_.fronts.size() == 1),
          others, columns, columns + pivots * (pivots + others.size())};
}

// A state's weight is what flows in from the later ones, over its pivot. Within a front, long doubles have the range.
std::vector<double> Elimination::stationary_law() const {
  std::vector<Scaled> weights(pivots_.size());
  std::vector<long double> inflows;
  for (size_t index = ordering_.fronts.size(); index-- > 0;) {
    const Front f = front(index);
    i64 power = f.others.empty() ? 0 : Scaled::kLeast;
    for (const u32 place : f.others) power = std::max(power, weights[ordering_.states[place]].exponent);
    inflows.assign(f.pivots, 0);
    const auto pour = [&](size_t row, long double weight) {
      for (size_t k = 0; k < std::min(row, f.pivots); ++k) inflows[k] += weight * f.columns[row * f.stride + k];
    };
    for (size_t i = 0; i < f.others.size(); ++i)
      pour(f.pivots + i, weights[ordering_.states[f.others[i]]].over<long double>(power));
    for (size_t k = f.pivots; k-- > 0;) {
      const bool is_last = f.first + k + 1 == pivots_.size();
      if (!is_last && pivots_[f.first + k] == kLeastPivot && inflows[k] < 1e-100) {
        refuse("parts of this chain are joined only by probabilities under {}, too small to compute with", kLeastPivot);
      }
      long double weight = is_last ? 1 : inflows[k] / pivots_[f.first + k];
      weights[ordering_.states[f.first + k]] = Scaled(weight, power);
      power += bring_into_range(weight, std::span(inflows).first(k + 1));
      pour(k, weight);
    }
  }
  return normalised(weights);
}

void Elimination::substitute_back(std::span<double> sums) const {
  for (size_t index = ordering_.fronts.size(); index-- > 0;) {
    const Front f = front(index);
    for (size_t k = f.pivots; k-- > 0;) {
      double sum = sums[f.first + k];
      for (size_t j = k + 1; j < f.pivots; ++j) add_weighted(sum, f.columns[k * f.stride + j], sums[f.first + j]);
      for (size_t j = 0; j < f.others.size(); ++j)
        add_weighted(sum, f.rows[k * f.others.size() + j], sums[f.others[j]]);
      sums[f.first + k] = sum;
    }
  }
}

std::vector<double> Elimination::total(std::span<const double> rewards) const {
  std::vector<double> sums(rewards.size());
  for (size_t place = 0; place < sums.size(); ++place) sums[place] = rewards[ordering_.states[place]];
  for (size_t index = 0; index < ordering_.fronts.size(); ++index) {
    const Front f = front(index);
    for (size_t row = 0; row < f.pivots + f.others.size(); ++row) {
      double sum = sums[row < f.pivots ? f.first + row : f.others[row - f.pivots]];
      for (size_t k = 0; k < std::min(row, f.pivots); ++k)
        add_weighted(sum, f.columns[row * f.stride + k], sums[f.first + k]);
      if (row < f.pivots) {
        sums[f.first + row] = pivots_[f.first + row] > kLeastPivot ? sum / pivots_[f.first + row] : HUGE_VAL;
      } else {
        sums[f.others[row - f.pivots]] = sum;
      }
    }
  }
  substitute_back(sums);
  std::vector<double> totals(sums.size());
  for (size_t place = 0; place < sums.size(); ++place) totals[ordering_.states[place]] = sums[place];
  return totals;
}

}  // namespace ergodic::markov
