#pragma once

#include "lib/markov/structure.h"

namespace ergodic::markov {

struct Gap {
  double modulus = 0;  ///< of the second eigenvalue
  double gap = 1;      ///< 1 less that, with its own digits even where it is tiny
};

Gap spectral_gap(const Matrix& matrix, const Structure& structure);

}  // namespace ergodic::markov
