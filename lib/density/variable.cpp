#include "lib/density/variable.h"

#include <algorithm>
#include <cmath>

#include "lib/core/error.h"
#include "lib/core/math.h"
#include "lib/core/text.h"
#include "lib/expression/parser.h"

namespace ergodic {

Variable Variable::parse(std::string_view text) {
  const auto parts = split(text, ':');
  const auto head = split(parts[0], '=');
  if ((parts.size() != 1 && parts.size() != 3) || head.size() > 2 || !expression::is_name(head[0])) {
    refuse("--var: '{}' is not NAME[=START][:LOW:HIGH], as in sigma=1:0:inf", text);
  }
  const auto number = [&](std::string_view part) {
    const auto value = to_number(part);
    if (!value || std::isnan(*value)) refuse("--var: in '{}', '{}' is not a number", text, part);
    return *value;
  };
  Variable variable{std::string(head[0])};
  if (head.size() == 2) variable.start = number(head[1]);
  if (parts.size() == 3 && !parts[1].empty()) variable.low = number(parts[1]);
  if (parts.size() == 3 && !parts[2].empty()) variable.high = number(parts[2]);
  return variable;
}

void Variable::check() const {
  if (!(low < high) || (is_integer && std::ceil(low) > high))
    refuse("{} has no room between {} and {}", name, low, high);
  if (!start) return;
  if (!std::isfinite(*start) || *start < low || *start > high)
    refuse("{} starts at {}, outside its bounds", name, *start);
  if (is_integer && *start != std::floor(*start)) refuse("{} is an integer, but starts at {}", name, *start);
}

double Variable::from_free(double free, double& value) const {
  if (is_integer || !is_bounded()) {
    value = is_integer ? std::floor(free + 0.5) : free;
    return low <= value && value <= high ? 0 : -kUnbounded;
  }
  double log_slope = free;
  if (high == kUnbounded) {
    value = low + reproducible::exp(free);
  } else if (low == -kUnbounded) {
    value = high - reproducible::exp(free);
  } else {
    // Measured from the nearest of the ends and the middle, so as to keep digits in wide bounds.
    const double half = high / 2 - low / 2;
    const bool is_central = std::abs(free) < 1;
    const double decay = is_central ? reproducible::expm1(-std::abs(free)) : reproducible::exp(-std::abs(free));
    const double inset = half * (2 * decay / (1 + decay));
    value = is_central ? low / 2 + high / 2 + std::copysign(half * (decay / (2 + decay)), free)
            : free < 0 ? low + inset
                       : high - inset;
    log_slope = -std::abs(free) - 2 * reproducible::log((is_central ? 2 : 1) + decay);
  }
  return low < value && (value < high || std::isinf(value)) ? log_slope : -kUnbounded;
}

double Variable::to_free(double value) const {
  if (is_integer || !is_bounded()) return value;
  const double above = low > -kUnbounded ? reproducible::log(value - low) : 0;
  const double below = high < kUnbounded ? reproducible::log(high - value) : 0;
  const double free = low > -kUnbounded ? above - below : below;
  return std::isinf(free) ? std::copysign(5.0, free) : free;  // a start on a bound moves inside
}

}  // namespace ergodic
