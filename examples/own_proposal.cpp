// Metropolis-Hastings with a proposal of one's own, on a state that changes its size: points are born and die on [0,
// 1]. The law is a Poisson process of intensity 2 * rate * x, so it has `rate` points on average, whose sum is 2 * rate
// / 3.
#include <ergodic/ergodic.h>

#include <numeric>

namespace math = ergodic::reproducible;

struct Points {
  double rate = 5;
  using State = std::vector<double>;

  void parameters(auto& declare) { declare("rate", rate, "mean number of points"); }
  size_t state_bytes() const { return sizeof(double) * size_t(100 + 10 * rate); }
  static State start(ergodic::Random& /*random*/) { return {}; }

  double log_density(const State& points) const {
    double sum = 0;
    for (const double x : points) sum += math::log(2 * rate * x);
    return sum;
  }

  static double propose(State& points, ergodic::Random& random) {
    if (random.coin()) {
      points.push_back(random.uniform());
      return -math::log(double(points.size()));
    }
    if (points.empty()) return 0;
    points.erase(points.begin() + random.below(points.size()));
    return math::log(double(points.size() + 1));
  }

  static void observe(const State& points, auto& record) {
    record("count", points.size());
    record("sum", std::accumulate(points.begin(), points.end(), 0.0));
  }
};

int main(int argc, char** argv) { return ergodic::main<ergodic::Hastings<Points>>(argc, argv); }
