#include "lib/density/drift.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/core/error.h"

// Every state gets the same random numbers, so that the noise of E[V(next) | x] cancels between states.
namespace ergodic {
namespace {

using expression::Program;
using State = std::vector<double>;

constexpr i64 kSearchDraws = 1000;
constexpr i64 kLevelDraws = 20'000;
constexpr i64 kFinalDraws = 400'000;
constexpr int kTopLevel = 40;  // V grows to 2^40 times its value near the start

struct NoEvidence {
  std::string reason;
};

struct Estimate {
  double mean = 0;
  double error = 0;
};

Estimate estimate_of(const std::vector<double>& values) {
  const auto count = double(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / (count - 1) / count)};
}

class Search {
 public:
  Search(const RuleOptions& options, Key key)
      : rule_(options.make_rule()),
        registers_(rule_.program.make_registers()),
        lyapunov_(rule_.variables.size()),
        value_(compile("--drift", options.drift, options.scope(), lyapunov_)),
        of_lyapunov_(lyapunov_.make_registers()),
        key_(key),
        random_(key, 0) {
    for (const Variable& variable : rule_.variables) start_.push_back(start_of(variable, random_));
    unit_ = std::max(1.0, v_at(along(State(start_.size()), 0)));
  }

  Json run() {
    const State worst = worst_direction();
    const auto ratios = limiting_ratios(worst, kFinalDraws, 2);
    const Estimate a = estimate_of(ratios);
    const double trend = std::abs(a.mean - estimate_of(limiting_ratios(worst, kFinalDraws, 2, 4)).mean);
    const double error = a.error + trend;
    if (!(a.mean + 4 * error < 0.999)) {
      throw NoEvidence{
          fmt::format("the ratio E[V(next) | x] / V(x) tends to {:.4g} +- {:.1g}, not clearly below 1", a.mean, error)};
    }
    // If E[V(next) | x] - a V(x) grows, if more slowly than V, only a steeper line has an intercept.
    double slack = 0;
    auto [b, level] = intercept(worst, slack, error);
    if (level > 12) std::tie(b, level) = intercept(worst, slack = (1 - a.mean) / 10, error);
    return {{"found", true}, {"a", a.mean},       {"a_mcse", error},
            {"b", b.mean},   {"b_mcse", b.error}, {"slope_for_b", a.mean + slack}};
  }

 private:
  double v_at(const State& state) {
    std::ranges::copy(state, of_lyapunov_.numbers.begin());
    lyapunov_.run(of_lyapunov_, nullptr);
    if (of_lyapunov_[value_] < 0)
      refuse("--drift: V must not be negative, but takes the value {}", of_lyapunov_[value_]);
    return of_lyapunov_[value_];
  }

  State along(const State& direction, double distance) const {
    State state = start_;
    for (const size_t i : rule_.assigned) {
      const Variable& variable = rule_.variables[i];
      if (direction[i] == 0 && variable.is_bounded()) continue;
      const double value = distance * direction[i];
      state[i] = std::clamp(variable.is_integer ? std::round(value) : value, variable.low, variable.high);
    }
    return state;
  }

  /// The first state of a ray at which V reaches `goal`, or else its last.
  State reaching(const State& direction, double goal) {
    double near = 0x1p-500;
    double far = 0x1p500;
    for (int round = 0; round < 48; ++round) {
      const double middle = std::sqrt(near) * std::sqrt(far);
      (v_at(along(direction, middle)) < goal ? near : far) = middle;
    }
    return along(direction, far);
  }

  /// V after one step, for each of some draws.
  std::vector<double> next_values(const State& state, i64 draws, u64 series) {
    std::vector<double> values(draws);
    State next = state;
    for (i64 draw = 0; draw < draws; ++draw) {
      Random random(key_, draw, series);
      std::ranges::copy(state, registers_.numbers.begin());
      rule_.step(registers_, random);
      std::copy_n(registers_.numbers.begin(), next.size(), next.begin());
      values[draw] = v_at(next);
    }
    return values;
  }

  /// The ratios at the top level and at half of it, extrapolated in 1 / V. Empty if V does not grow in this direction.
  std::vector<double> limiting_ratios(const State& direction, i64 draws, u64 series, double lowered = 1) {
    const double top = v_at(reaching(direction, std::ldexp(unit_, kTopLevel)));
    if (!(top > 100 * unit_) || std::isinf(top)) return {};
    const State high = reaching(direction, top / lowered);
    const State low = reaching(direction, top / lowered / 2);
    auto ratios = next_values(high, draws, series);
    const auto lower = next_values(low, draws, series);
    const double v_high = v_at(high);
    const double v_low = v_at(low);
    for (i64 draw = 0; draw < draws; ++draw)
      ratios[draw] = v_high > v_low ? (ratios[draw] - lower[draw]) / (v_high - v_low) : ratios[draw] / v_high;
    return ratios;
  }

  State random_direction(const State& centre, double spread) {
    State direction = centre;
    double length = 0;
    for (const size_t i : rule_.assigned)
      length = std::max(length, std::abs(direction[i] += spread * random_.normal()));
    for (double& component : direction) component /= length;
    return direction;
  }

  /// Tries the axes and random directions, and climbs from the worst.
  State worst_direction() {
    const State none(start_.size());
    std::optional<State> worst;
    double highest = 0;
    const auto consider = [&](const State& direction) {
      const auto ratios = limiting_ratios(direction, kSearchDraws, 1);
      if (ratios.empty()) return;
      const double ratio = estimate_of(ratios).mean;
      if (std::isnan(ratio))
        throw NoEvidence{"the rule gives NaN far from the start; bounds on the variables may mend that"};
      if (!worst || ratio > highest) std::tie(worst, highest) = std::pair(direction, ratio);
    };
    for (const size_t i : rule_.assigned) {
      for (const double sign : {1, -1}) {
        rays_.push_back(none);
        rays_.back()[i] = sign;
      }
    }
    const size_t size = rule_.assigned.size();
    for (size_t i = 0; i < 8 && size > 1; ++i) rays_.push_back(random_direction(none, 1));
    std::ranges::for_each(rays_, consider);
    if (!worst) throw NoEvidence{"V does not grow without bound"};
    for (size_t i = 0; i < std::min<size_t>(150 * (size - 1), 1500); ++i)
      consider(random_direction(*worst, std::ldexp(1.0, -int(i % 6))));
    rays_.push_back(*worst);
    return *worst;
  }

  /// The largest E[V(next) | x] - (a + slack) V(x) that stands clear of its noise, and the level of V at which it lies.
  std::pair<Estimate, int> intercept(const State& worst, double slack, double error_of_a) {
    const auto excess = [&](const State& state, const std::vector<double>& ratios, u64 series) {
      auto values = next_values(state, std::ssize(ratios), series);
      const double v = v_at(state);
      for (size_t draw = 0; draw < values.size(); ++draw) values[draw] -= (ratios[draw] + slack) * v;
      Estimate found = estimate_of(values);
      found.error += 1e-5 * error_of_a * v + 1e-12 * v;
      return found;
    };
    const auto ratios = limiting_ratios(worst, std::max<i64>(kSearchDraws, 3 * kLevelDraws / std::ssize(rays_)), 1);
    std::tuple<double, State, int> best{-Variable::kUnbounded, start_, 0};
    for (const State& ray : rays_) {
      for (int level = -12; level <= 30; ++level) {
        const State state = reaching(ray, level == -12 ? 0 : std::ldexp(unit_, level));
        const Estimate found = excess(state, ratios, 1);
        if (found.mean - 4 * found.error > std::get<0>(best)) best = {found.mean - 4 * found.error, state, level};
      }
    }
    return {excess(std::get<1>(best), limiting_ratios(worst, kFinalDraws, 2), 2), std::get<2>(best)};
  }

  TypedRule rule_;
  Program::Registers registers_;
  Program lyapunov_;
  Program::Value value_;
  Program::Registers of_lyapunov_;
  Key key_;
  Random random_;
  State start_;
  double unit_ = 1;
  std::vector<State> rays_;
};

}  // namespace

Json find_drift(const RuleOptions& options, Key key) {
  Json drift = {{"function", options.drift}, {"kind", "numerical evidence, not proof"}};
  try {
    drift.update(Search(options, key).run());
  } catch (const NoEvidence& none) {
    drift.update({{"found", false}, {"a", nullptr}, {"b", nullptr}, {"reason", none.reason}});
  }
  return drift;
}

}  // namespace ergodic
