#include <gtest/gtest.h>

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <functional>

#include "lib/random/random.h"

namespace ergodic {
namespace {

using Function = std::function<double(double)>;

/// The largest distance, in standard errors, of the share of draws up to a point from its probability. The points reach
/// far into both tails.
double worst_score(const std::function<double(Random&)>& draw, const Function& cumulative, size_t count = 400'000) {
  Random random({7, 7}, 0);
  std::vector<double> draws(count);
  for (double& value : draws) value = draw(random);
  std::ranges::sort(draws);
  double worst = 0;
  for (const double share : {1e-4, 1e-3, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999, 0.9999}) {
    const double point = draws[size_t(share * double(count))];
    const double p = cumulative(point);
    const auto below = double(std::ranges::upper_bound(draws, point) - draws.begin());
    worst = std::max(worst, std::abs(below - p * double(count)) / std::sqrt(1 + double(count) * p * (1 - p)));
  }
  return worst;
}

double normal_cumulative(double x) { return std::erfc(-x / std::sqrt(2)) / 2; }

TEST(Variates, Normal) {
  EXPECT_LT(worst_score([](Random& random) { return random.normal(); }, normal_cumulative, 4'000'000), 4.5);
  EXPECT_GT(worst_score([](Random& random) { return random.normal(0, 1.02); }, normal_cumulative), 4.5);
}

TEST(Variates, GammaAndBeta) {
  for (const double a : {0.05, 0.9, 1.0, 3.3, 1e5}) {
    EXPECT_LT(
        worst_score([&](Random& r) { return r.gamma(a, 2); }, [&](double x) { return boost::math::gamma_p(a, x / 2); }),
        4.5)
        << a;
    for (const double b : {0.7, 2.0}) {
      EXPECT_LT(
          worst_score([&](Random& r) { return r.beta(a, b); }, [&](double x) { return boost::math::ibeta(a, b, x); }),
          4.5)
          << a;
    }
  }
}

TEST(Variates, Counts) {
  for (const double mean : {0.01, 3.0, 23.9, 24.5, 1000.0, 1e7}) {
    EXPECT_LT(worst_score([&](Random& r) { return r.poisson(mean); },
                          [&](double k) { return boost::math::gamma_q(k + 1, mean); }),
              4.5)
        << mean;
  }
  for (const auto& law : {std::pair(1.0, 0.3), {20, 0.9}, {60, 0.45}, {1e6, 0.7}, {1e9, 1e-8}}) {
    const auto cumulative = [&](double k) {
      return k < law.first ? boost::math::ibetac(k + 1, law.first - k, law.second) : 1;
    };
    EXPECT_LT(worst_score([&](Random& r) { return r.binomial(law.first, law.second); }, cumulative), 4.5) << law.first;
  }
}

TEST(Variates, TheMetropolisRule) {
  for (const double log_ratio : {-0.05, -1.0, -2.5, -6.0}) {
    EXPECT_LT(worst_score([&](Random& r) { return double(!r.accepts(log_ratio)); },
                          [&](double k) { return k == 0 ? std::exp(log_ratio) : 1; }),
              4.5);
  }
}

}  // namespace
}  // namespace ergodic
