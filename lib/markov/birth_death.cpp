#include "lib/markov/birth_death.h"

#include <algorithm>
#include <utility>

#include "lib/core/error.h"
#include "lib/expression/parser.h"
#include "lib/markov/scaled.h"

// With w_n the product of up(k) / down(k + 1) below n, the chain is positive recurrent if the sum of w_n converges, and
// transient if that of 1 / (w_n up(n)) does (Karlin and McGregor 1957).
namespace ergodic::markov {
namespace {

constexpr size_t kStatesSummed = 1 << 21;
constexpr size_t kMostShown = 1000;

class Rates {
 public:
  Rates(const std::string& up, const std::string& down) {
    const expression::Scope scope{{{"n", 0}, {"i", 0}, {"k", 0}}};
    up_ = compile("--up", up, scope, program_);
    down_ = compile("--down", down, scope, program_);
    registers_ = program_.make_registers();
  }

  /// There is no step down from 0.
  std::pair<double, double> at(double n) {
    registers_[0] = n;
    program_.run(registers_, nullptr);
    return {registers_[up_], n > 0 ? registers_[down_] : 0};
  }

  std::pair<double, double> checked_at(double n) {
    const auto [up, down] = at(n);
    if (!(up >= 0 && down >= 0 && up + down <= 1 + 1e-12)) {
      refuse("at n = {}, --up is {} and --down is {}; they must be probabilities with a sum of at most 1", n, up, down);
    }
    return {up, down};
  }

 private:
  expression::Program program_{1};
  expression::Program::Value up_ = 0;
  expression::Program::Value down_ = 0;
  expression::Program::Registers registers_;
};

/// The power of n that a series' terms follow near n. The window is a multiple of every short period.
template <class Ratio>
double exponent_near(double n, const Ratio& ratio) {
  constexpr int kWindow = 5040;
  double sum = 0;
  for (int i = 0; i < kWindow; ++i) sum += reproducible::log(ratio(n + i));
  return sum / reproducible::log1p(kWindow / n);
}

enum class Series { kConverges, kDiverges, kUnsettled };

/// Bertrand's test: terms like 1 / (n log(n)^b) have a sum just if b > 1. The b that they show from n = 2^22 to 2^32
/// must stay clear of 1, and not be on its way there.
template <class Ratio>
Series judge(const Ratio& ratio) {
  std::vector<double> margins;
  for (int power = 22; power <= 32; ++power) {
    const double n = std::ldexp(1.0, power);
    margins.push_back(-(exponent_near(n, ratio) + 1) * reproducible::log(n) - 1);
  }
  const double sign = margins.back() > 0 ? 1 : -1;
  for (size_t i = 0; i < margins.size(); ++i) {
    const double approach = i > 0 && std::isfinite(margins[i]) ? sign * (margins[i - 1] - margins[i]) : 0;
    if (!(sign * margins[i] > 0.1 + 100 * std::max(approach, 0.0))) return Series::kUnsettled;
  }
  return sign > 0 ? Series::kConverges : Series::kDiverges;
}

/// The recurrence, and its reason.
std::pair<const char*, const char*> without_stationary_law(Series of_weights, Series of_escape) {
  if (of_escape == Series::kConverges) return {"transient", "the series for its escape converges"};
  if (of_weights == Series::kDiverges && of_escape == Series::kDiverges)
    return {"null recurrent", "the series for its escape diverges, and so does that of its stationary weights"};
  return {"undecided", "up to n = 2^32, its series stay too near the border between converging and diverging"};
}

}  // namespace

BirthDeath::BirthDeath(const std::string& up, const std::string& down) {
  Rates rates(up, down);
  std::vector weights = {Scaled(1.0)};
  double rise = rates.checked_at(0).first;
  while (rise > 0 && weights.size() < kStatesSummed) {
    const auto [next_rise, fall] = rates.checked_at(double(weights.size()));
    if (fall == 0) refuse("--down is 0 at n = {}, so the chain cannot come back from there", weights.size());
    weights.push_back(weights.back().times(std::exchange(rise, next_rise), fall));
  }
  const auto weight_ratio = [&](double n) { return rates.at(n).first / rates.at(n + 1).second; };
  const auto escape_ratio = [&](double n) { return rates.at(n + 1).second / rates.at(n + 1).first; };
  const Series of_weights = rise == 0 ? Series::kConverges : judge(weight_ratio);
  if (of_weights != Series::kConverges) {
    std::tie(recurrence, reason) = without_stationary_law(of_weights, judge(escape_ratio));
    return;
  }
  recurrence = "positive recurrent";
  reason = rise == 0 ? fmt::format("--up is 0, or under 1e-308, at n = {}", weights.size() - 1)
                     : "the series of its stationary weights converges";

  // Beyond the states that were summed, the weights are taken to follow their power of n.
  const auto law = normalised(weights);
  const auto end = double(law.size());
  const double exponent = rise == 0 ? -HUGE_VAL : exponent_near(end, weight_ratio);
  const double tail = law.back() * end / (-exponent - 1);
  if (!(exponent < -1 && tail < 0.01)) return;
  long double first_moment = exponent < -2 ? law.back() * end * end / (-exponent - 2) : 0;
  for (size_t n = 0; n < law.size(); ++n) first_moment += double(n) * law[n];
  if (exponent < -2.5) mean = double(first_moment) / (1 + tail);
  size_t shown = law.size();
  long double later = tail;
  while (shown > kMostShown || (shown > 1 && later + law[shown - 1] < 1e-16)) later += law[--shown];
  for (size_t n = 0; n < shown; ++n) stationary.push_back(law[n] / (1 + tail));
  rest = double(later) / (1 + tail);
}

}  // namespace ergodic::markov
