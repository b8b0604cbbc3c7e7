#include "lib/expression/operations.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "lib/core/simd.h"

namespace ergodic::expression {
namespace {

namespace math = reproducible;

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

template <class Function>
constexpr int kArity = std::is_invocable_v<Function, double>           ? 1
                       : std::is_invocable_v<Function, double, double> ? 2
                                                                       : 3;

template <class Function>
ERGODIC_INLINE double call(double a, [[maybe_unused]] double b, [[maybe_unused]] double c) {
  if constexpr (kArity<Function> == 1) {
    return Function()(a);
  } else if constexpr (kArity<Function> == 2) {
    return Function()(a, b);
  } else {
    return Function()(a, b, c);
  }
}

template <class Function>
void call_on_rows(const double* a, const double* b, const double* c, double* __restrict results, size_t rows) {
  with_best_instructions([=](auto /*has_bit_instructions*/) ERGODIC_INLINED {
    for (size_t row = 0; row < rows; ++row) results[row] = call<Function>(a[row], b[row], c[row]);
  });
}

template <class Function>
constexpr Operation pure(std::string_view name, Function /*function*/) {
  return {name, kArity<Function>, [](double a, double b, double c, Random*) { return call<Function>(a, b, c); },
          call_on_rows<Function>};
}

template <double (*kFunction)(double)>
constexpr Operation pure(std::string_view name) {
  return pure(name, [](double x) { return kFunction(x); });
}

template <double (*kOfOne)(double), void (*kOfMany)(std::span<const double>, double*)>
constexpr Operation vectorised(std::string_view name) {
  return {name, 1, [](double x, double, double, Random*) { return kOfOne(x); },
          [](const double* x, const double*, const double*, double* results, size_t rows) {
            kOfMany({x, rows}, results);
          }};
}

/// A comparison with NaN is NaN, so that a condition cannot hide one.
double truth(bool value, double a, double b) { return std::isunordered(a, b) ? kNaN : double(value); }

constexpr std::array kOperations = {
    pure("+", [](double a, double b) { return a + b; }),
    pure("-", [](double a, double b) { return a - b; }),
    pure("*", [](double a, double b) { return a * b; }),
    pure("/", [](double a, double b) { return a / b; }),
    pure("%", [](double a, double b) { return a - b * std::floor(a / b); }),
    pure("neg", [](double a) { return -a; }),
    pure("<", [](double a, double b) { return truth(a < b, a, b); }),
    pure("<=", [](double a, double b) { return truth(a <= b, a, b); }),
    pure(">", [](double a, double b) { return truth(a > b, a, b); }),
    pure(">=", [](double a, double b) { return truth(a >= b, a, b); }),
    pure("==", [](double a, double b) { return truth(a == b, a, b); }),
    pure("!=", [](double a, double b) { return truth(a != b, a, b); }),
    pure("&&", [](double a, double b) { return a == 0 ? 0 : truth(b != 0, a, b); }),
    pure("||", [](double a, double b) { return a > 0 || a < 0 ? 1 : truth(b != 0, a, b); }),
    pure("!", [](double a) { return truth(a == 0, a, a); }),
    pure("if", [](double a, double b, double c) { return std::isnan(a) ? a
                                                         : a != 0      ? b
                                                                       : c; }),
    pure("min", [](double a, double b) { return a < b || std::isnan(a) ? a : b; }),
    pure("max", [](double a, double b) { return a > b || std::isnan(a) ? a : b; }),
    pure("abs", [](double a) { return std::abs(a); }),
    pure("sqrt", [](double a) { return std::sqrt(a); }),
    pure("floor", [](double a) { return std::floor(a); }),
    pure("ceil", [](double a) { return std::ceil(a); }),
    pure("round", [](double a) { return std::round(a); }),
    pure("pow", [](double a, double b) { return math::pow(a, b); }),
    pure("atan2", [](double a, double b) { return math::atan2(a, b); }),
    vectorised<math::exp, math::exp>("exp"),
    vectorised<math::log, math::log>("log"),
    vectorised<math::log1p, math::log1p>("log1p"),
    pure<math::expm1>("expm1"),
    pure<math::log2>("log2"),
    pure<math::log10>("log10"),
    pure<math::log_gamma>("lgamma"),
    pure<math::erf>("erf"),
    pure<math::erfc>("erfc"),
    pure<math::sin>("sin"),
    pure<math::cos>("cos"),
    pure<math::tan>("tan"),
    pure<math::asin>("asin"),
    pure<math::acos>("acos"),
    pure<math::atan>("atan"),
    pure<math::sinh>("sinh"),
    pure<math::cosh>("cosh"),
    pure<math::tanh>("tanh"),
    Operation{"uniform", 2,
              [](double a, double b, double, Random* random) { return a <= b ? random->uniform(a, b) : kNaN; }},
    Operation{"normal", 2,
              [](double mean, double sd, double, Random* random) { return sd >= 0 ? random->normal(mean, sd) : kNaN; }},
    Operation{"exponential", 1, [](double rate, double, double, Random* random) { return random->exponential(rate); }},
    Operation{"gamma", 2,
              [](double shape, double scale, double, Random* random) { return random->gamma(shape, scale); }},
    Operation{"beta", 2, [](double a, double b, double, Random* random) { return random->beta(a, b); }},
    Operation{"bernoulli", 1,
              [](double p, double, double,
                 Random* random) { return p >= 0 && p <= 1 ? double(random->bernoulli(p)) : kNaN; }},
    Operation{"binomial", 2,
              [](double trials, double p, double, Random* random) { return random->binomial(trials, p); }},
    Operation{"poisson", 1, [](double mean, double, double, Random* random) { return random->poisson(mean); }}};

}  // namespace

const Operation* find_operation(std::string_view name) {
  const auto* found = std::ranges::find(kOperations, name, &Operation::name);
  return found == kOperations.end() ? nullptr : found;
}

}  // namespace ergodic::expression
