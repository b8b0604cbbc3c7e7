// The kernels of `ergodic sample` on a log density in C++: unit variances, and correlations rho^|i - j|.
#include <ergodic/ergodic.h>

struct Gaussian {
  int dimension = 10;
  double rho = 0.9;

  void parameters(auto& declare) {
    declare("dimension", dimension, "number of variables");
    declare("rho", rho, "correlation of neighbours");
  }

  std::vector<ergodic::Variable> variables() const {
    std::vector<ergodic::Variable> all(dimension);
    for (int i = 0; i < dimension; ++i) all[i].name = std::string("x") += std::to_string(i);
    return all;
  }

  double log_density(std::span<const double> x) const {
    double sum = 0;
    for (size_t i = 1; i < x.size(); ++i) sum += (x[i] - rho * x[i - 1]) * (x[i] - rho * x[i - 1]);
    return -(x[0] * x[0] + sum / (1 - rho * rho)) / 2;
  }

  static void observe(std::span<const double> x, auto& record) { record("ends", x.front() * x.back()); }
};

int main(int argc, char** argv) { return ergodic::main<ergodic::Metropolis<Gaussian>>(argc, argv); }
