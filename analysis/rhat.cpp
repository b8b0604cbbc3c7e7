#include "analysis/rhat.h"

#include <algorithm>
#include <cmath>

#include "analysis/moments.h"

namespace ergodic {

Draws split_chains(const Draws& draws) {
  Draws halves{2 * draws.chains, draws.length / 2};
  for (i64 chain = 0; chain < draws.chains; ++chain) {
    std::ranges::copy(draws.chain(chain).first(halves.length), halves.chain(2 * chain).begin());
    std::ranges::copy(draws.chain(chain).last(halves.length), halves.chain(2 * chain + 1).begin());
  }
  return halves;
}

double scale_reduction(const Draws& draws) {
  std::vector<double> means;
  std::vector<double> variances;
  for (i64 chain = 0; chain < draws.chains; ++chain) {
    means.push_back(mean_of(draws.chain(chain)));
    variances.push_back(variance_of(draws.chain(chain)));
  }
  return std::sqrt(variance_of(means) / mean_of(variances) + double(draws.length - 1) / double(draws.length));
}

}  // namespace ergodic
