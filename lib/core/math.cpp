#include "lib/core/math.h"

#include <sleef.h>

#include <algorithm>

#include "lib/core/simd.h"

#if defined(__x86_64__) && !defined(__AVX__)
#include <immintrin.h>

// SLEEF's header declares these only where a whole file is compiled for AVX.
extern "C" {
__attribute__((target("avx"))) __m256d Sleef_cinz_expd4_u10avx(__m256d);
__attribute__((target("avx"))) __m256d Sleef_cinz_logd4_u10avx(__m256d);
__attribute__((target("avx"))) __m256d Sleef_cinz_log1pd4_u10avx(__m256d);
}
#endif

namespace ergodic::reproducible {
namespace {

#ifdef __x86_64__
/// Does all but the last few, and returns how many.
template <auto kOfFour>
__attribute__((target("avx"))) size_t in_fours(std::span<const double> x, double* results) {
  size_t done = 0;
  for (; done + 4 <= x.size(); done += 4) _mm256_storeu_pd(results + done, kOfFour(_mm256_loadu_pd(&x[done])));
  return done;
}
#define ERGODIC_IN_FOURS(function) (uses_avx2() ? in_fours<function>(x, results) : 0)
#else
#define ERGODIC_IN_FOURS(function) 0
#endif

void finish(double (*function)(double), std::span<const double> x, double* results, size_t done) {
  std::ranges::transform(x.subspan(done), results + done, function);
}

}  // namespace

double exp(double x) { return Sleef_cinz_expd1_u10purec(x); }
double log(double x) { return Sleef_cinz_logd1_u10purec(x); }
double log1p(double x) { return Sleef_cinz_log1pd1_u10purec(x); }
double expm1(double x) { return Sleef_cinz_expm1d1_u10purec(x); }
double log2(double x) { return Sleef_cinz_log2d1_u10purec(x); }
double log10(double x) { return Sleef_cinz_log10d1_u10purec(x); }
double erf(double x) { return Sleef_cinz_erfd1_u10purec(x); }
double erfc(double x) { return Sleef_cinz_erfcd1_u15purec(x); }
double sin(double x) { return Sleef_cinz_sind1_u10purec(x); }
double cos(double x) { return Sleef_cinz_cosd1_u10purec(x); }
double tan(double x) { return Sleef_cinz_tand1_u10purec(x); }
double asin(double x) { return Sleef_cinz_asind1_u10purec(x); }
double acos(double x) { return Sleef_cinz_acosd1_u10purec(x); }
double atan(double x) { return Sleef_cinz_atand1_u10purec(x); }
double sinh(double x) { return Sleef_cinz_sinhd1_u10purec(x); }
double cosh(double x) { return Sleef_cinz_coshd1_u10purec(x); }
double tanh(double x) { return Sleef_cinz_tanhd1_u10purec(x); }
double log_gamma(double x) { return Sleef_cinz_lgammad1_u10purec(x); }
double pow(double x, double y) { return Sleef_cinz_powd1_u10purec(x, y); }
double atan2(double y, double x) { return Sleef_cinz_atan2d1_u10purec(y, x); }

std::complex<double> half_turns(double x) {
  const auto [sine, cosine] = Sleef_cinz_sincospid1_u35purec(x);
  return {cosine, sine};
}

void exp(std::span<const double> x, double* results) {
  finish(exp, x, results, ERGODIC_IN_FOURS(Sleef_cinz_expd4_u10avx));
}

void log(std::span<const double> x, double* results) {
  finish(log, x, results, ERGODIC_IN_FOURS(Sleef_cinz_logd4_u10avx));
}

void log1p(std::span<const double> x, double* results) {
  finish(log1p, x, results, ERGODIC_IN_FOURS(Sleef_cinz_log1pd4_u10avx));
}

}  // namespace ergodic::reproducible
