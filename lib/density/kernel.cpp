#include "lib/density/kernel.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/density/learning.h"

namespace ergodic {
namespace {

constexpr double kNever = -std::numeric_limits<double>::infinity();
constexpr size_t kMostVariables = 1000;

/// Most jumps come from Student's t with so many degrees of freedom.
constexpr double kJumpFreedom = 8;
constexpr int kJumpsPerStep = 3;

/// The acceptance rate to aim for along one direction (Yang and Rodriguez 2013).
constexpr double kBestRate = 0.28;

/// Formulas overflow far from their mass, so beyond so many of the chain's scales an undefined density is a rejection.
/// Where it borders on the mass, a short move finds it.
constexpr double kFar = 20;

/// The middle and the radius of the starts, in the free coordinate.
std::pair<double, double> scatter_of(const Variable& variable) {
  double middle = variable.start ? variable.to_free(*variable.start) : 0;
  double radius = middle == 0 || (variable.is_bounded() && !variable.is_integer) ? 2 : std::abs(middle) / 5;
  if (variable.is_integer) radius = std::max(radius, 2.0);
  if (variable.is_integer && !variable.start) {
    middle = std::clamp(0.0, variable.low, variable.high);
    if (const double width = variable.high - variable.low; width < 1e6)
      std::tie(middle, radius) = std::pair(variable.low + width / 2, width / 2 + 0.5);
  }
  return {middle, radius};
}

}  // namespace

/// The moves of one step.
class Kernel::Step {
 public:
  Step(const Kernel& kernel, Walker& walker, LogDensity density, Random& random, bool learns)
      : kernel_(kernel), at_(walker), density_(density), random_(random), size_(walker.free.size()), learns_(learns) {
    walker.scratch.resize(3 * size_ + 8);
    free_ = walker.scratch.data();
    white_ = free_ + size_;
    values_ = kernel.is_plain_ ? free_ : white_ + size_;
  }

  /// That of the proposal in `free()`, which is `length` scales away.
  double log_density(double length = 0) {
    double log_slope = 0;
    for (size_t i = 0; i < size_ && !kernel_.is_plain_; ++i)
      log_slope += kernel_.variables_[i].from_free(free_[i], values_[i]);
    if (log_slope == kNever) return kNever;
    const double result = density_({values_, size_});
    if (result < -kNever) return result + log_slope;
    if (std::abs(length) > kFar) return kNever;
    if (std::any_of(values_, values_ + size_, [](double x) { return !(std::abs(x) < 1e150); }))
      return kNever;  // overflow
    refuse("the log density is {} at {}; give bounds, or make it -inf, where it is not defined",
           std::isnan(result) ? "NaN" : "+inf", describe(values_));
  }

  std::span<double> free() const { return {free_, size_}; }

  void move(double log_density) {
    at_.log_density = log_density;
    std::copy_n(free_, size_, at_.free.begin());
    std::copy_n(values_, size_, at_.values.begin());
    ++accepted_;
  }

  /// Along each column of the shape in turn. A step is rarely short, which mixes faster than a normal one would.
  void sweep() {
    for (size_t j = 0; j < size_; ++j) {
      const auto word = std::int32_t(random_.bits());
      const double distance =
          at_.scales[j] * stretch() * std::copysign(0.4 + std::abs(double(word) + 0.5) * 0x1p-31 * 1.1, word);
      for (size_t i = 0; i < size_; ++i) free_[i] = at_.free[i] + distance * at_.shape[j * size_ + i];
      const double proposed = log_density(distance / at_.scales[j]);
      const bool moves = random_.accepts(proposed - at_.log_density);
      ++proposed_;
      if (learns_) rescale(j, (double(moves) - kBestRate) * gain());
      if (!moves) continue;
      move(proposed);
      at_.white[j] += distance;
    }
  }

  /// To a point that does not depend on this one.
  void jump() {
    const bool is_wild = random_.below(8) == 0;
    const double freedom = is_wild ? 1 : kJumpFreedom;
    const double width = is_wild ? 1 : kJumpFreedom - 1;
    const double spread = is_wild ? 1 / random_.normal() : std::sqrt(width / random_.gamma(freedom / 2, 2));
    std::ranges::copy(at_.centre, free_);
    for (size_t j = 0; j < size_; ++j) {
      const double white = white_[j] = spread * random_.normal();
      const double* column = &at_.shape[j * size_];
      for (size_t i = j; i < size_; ++i) free_[i] += white * column[i];
    }
    const double squared_length = square(white_);
    const double proposed = log_density(std::sqrt(squared_length / double(size_)));
    const double hastings = (freedom + double(size_)) / 2 *
                            reproducible::log((width + squared_length) / (width + square(at_.white.data())));
    const bool moves = random_.accepts(proposed - at_.log_density + hastings);
    ++proposed_;
    if (learns_) at_.jump_rate += (double(moves) - at_.jump_rate) / 128;
    if (!moves) return;
    move(proposed);
    std::copy_n(white_, size_, at_.white.begin());
  }

  /// Stepping out and shrinkage, for each coordinate (Neal 2003).
  void slice() {
    constexpr u32 kMostWidths = 32;
    for (size_t j = 0; j < size_; ++j, ++proposed_) {
      std::ranges::copy(at_.free, free_);
      const double level = at_.log_density - random_.exponential();
      double found = 0;
      const auto is_inside = [&](double offset) {
        free_[j] = at_.free[j] + offset;
        return (found = log_density(offset / at_.scales[j])) >= level;
      };
      const double width = at_.scales[j] * stretch();
      double left = -width * random_.uniform();
      double right = left + width;
      const u32 to_the_left = random_.below(kMostWidths);
      for (u32 i = 0; i < to_the_left && is_inside(left); ++i) left -= width;
      for (u32 i = to_the_left + 1; i < kMostWidths && is_inside(right); ++i) right += width;
      double offset = random_.uniform(left, right);
      while (!is_inside(offset)) {
        (offset < 0 ? left : right) = offset;
        offset = random_.uniform(left, right);
      }
      move(found);
      if (learns_)
        rescale(j, gain() * std::clamp(reproducible::log((right - left) / (1.5 * at_.scales[j])), -3.0, 3.0));
    }
  }

  void finish() const {
    at_.acceptance = double(accepted_) / double(proposed_);
    if (std::ranges::all_of(at_.values, [](double x) { return std::abs(x) < 1e100; })) return;
    fail("the chain has diverged, to {}; the density may have no finite integral", describe(at_.values.data()));
  }

 private:
  double square(const double* white) const { return std::inner_product(white, white + size_, white, 0.0); }

  /// Mostly 1, but now and then far more. A chain that only took short steps would not reach into a heavy tail, and its
  /// draws would then look as if they had a variance.
  double stretch() {
    if (random_.below(8) > 0) return 1;
    const double u = random_.uniform();
    return 1 / (u * u);
  }

  /// Whole at first, so that a scale can cross many powers of ten.
  double gain() const {
    return at_.lessons < kFirstWindow ? 1 : std::max(0.02, 2 / std::sqrt(double(4 + at_.in_window)));
  }

  void rescale(size_t j, double log_factor) {
    at_.scales[j] = std::clamp(at_.scales[j] * reproducible::exp(log_factor), 1e-150, 1e150);
  }

  std::string describe(const double* values) const {
    std::vector<std::string> items;
    for (size_t i = 0; i < size_; ++i) items.push_back(fmt::format("{} = {}", kernel_.variables_[i].name, values[i]));
    return format_list(items, 30);
  }

  const Kernel& kernel_;
  Walker& at_;
  LogDensity density_;
  Random& random_;
  size_t size_;
  bool learns_;
  double* free_;
  double* white_;
  double* values_;
  int proposed_ = 0;
  int accepted_ = 0;
};

Kernel::Kernel(const std::string& name, std::vector<Variable> variables) : variables_(std::move(variables)) {
  const std::vector<std::string> names = {"adaptive", "random-walk", "independence", "slice"};
  try {
    kind_ = Kind(std::ranges::find(names, parse_choice(name, names)) - names.begin());
  } catch (const UsageError& error) {
    refuse("--kernel: {}", error.what());
  }
  if (variables_.empty() || variables_.size() > kMostVariables)
    refuse("a density has from 1 to {} variables", kMostVariables);
  for (const Variable& variable : variables_) {
    variable.check();
    is_plain_ = is_plain_ && !variable.is_bounded() && !variable.is_integer;
  }
}

i64 Kernel::least_warmup() const {
  const bool learns_shape = kind_ == kAdaptive || kind_ == kIndependence;
  return learns_shape ? std::clamp<i64>(128 * std::ssize(variables_), 2048, 8192) : 512;
}

i64 Kernel::thin() const { return kind_ != kSlice && variables_.size() < 4 ? 2 : 1; }

// Starts are scattered by 2, or by a fifth of a start that is given. Where the density is 0 they close in on that
// start, and then look ever further out.
Walker Kernel::start(LogDensity density, Random& random) const {
  constexpr int kTries = 600;
  const size_t size = variables_.size();
  Walker walker;
  walker.values = walker.free = walker.white = walker.scales = walker.sums = std::vector<double>(size);
  Step step(*this, walker, density, random, false);
  for (int trial = 0; trial < kTries; ++trial) {
    const double reach = trial < 100    ? 1
                         : trial == 200 ? 0
                         : trial < 200  ? std::ldexp(1.0, (100 - trial) / 2)
                                        : std::ldexp(1.0, (trial - 200) / 16);
    for (size_t i = 0; i < size; ++i) {
      const Variable& variable = variables_[i];
      const auto [middle, radius] = scatter_of(variable);
      const Variable line = variable.is_integer ? variable : Variable();
      step.free()[i] = random.uniform(std::max(middle - reach * radius, line.low - 0.49),
                                      std::min(middle + reach * radius, line.high + 0.49));
      walker.scales[i] = radius / 2;
    }
    if (const double found = step.log_density(); found > kNever) {
      step.move(found);
      begin_learning(walker);
      return walker;
    }
  }
  refuse("the density is 0 at all of {} starts that were tried; give a start where it is not, as in x=3", kTries);
}

void Kernel::step(Walker& walker, LogDensity density, Random& random, bool learns) const {
  Step step(*this, walker, density, random, learns);
  if (kind_ == kSlice) {
    step.slice();
  } else if (kind_ == kRandomWalk) {
    step.sweep();
  } else {
    // Jumps are worth their cost if a few succeed, and nearly enough alone if many do.
    const bool jumps_only = kind_ == kIndependence && !learns;
    for (int i = 0; i < kJumpsPerStep && (learns || jumps_only || walker.jump_rate > 0.02); ++i) step.jump();
    if (learns || (!jumps_only && (walker.jump_rate < 0.3 || random.below(u32(1 + walker.free.size() / 2)) == 0)))
      step.sweep();
  }
  step.finish();
  if (learns) learn(walker, kind_ == kAdaptive || kind_ == kIndependence);
}

}  // namespace ergodic
