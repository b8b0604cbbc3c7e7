#include "lib/core/math.h"

#include <sleef.h>

namespace ergodic::reproducible {

double exp(double x) { return Sleef_cinz_expd1_u10purec(x); }
double log(double x) { return Sleef_cinz_logd1_u10purec(x); }

double log1p(double x) { return Sleef_cinz_log1pd1_u10purec(x); }
double pow(double x, double y) { return Sleef_cinz_powd1_u10purec(x, y); }
double log_gamma(double x) { return Sleef_cinz_lgammad1_u10purec(x); }

std::complex<double> half_turns(double x) {
  const auto [sine, cosine] = Sleef_cinz_sincospid1_u35purec(x);
  return {cosine, sine};
}

}  // namespace ergodic::reproducible
