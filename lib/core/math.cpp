#include "lib/core/math.h"

#include <sleef.h>

namespace ergodic::reproducible {

double exp(double x) { return Sleef_cinz_expd1_u10purec(x); }
double log(double x) { return Sleef_cinz_logd1_u10purec(x); }

std::complex<double> half_turns(double x) {
  const auto [sine, cosine] = Sleef_cinz_sincospid1_u35purec(x);
  return {cosine, sine};
}

}  // namespace ergodic::reproducible
