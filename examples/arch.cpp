// The smallest model: an ARCH(1) series, for which E x^2 = 1 / (1 - alpha).
#include <ergodic/ergodic.h>

struct Arch {
  double alpha = 0.3;
  struct State {
    double x;
  };

  void parameters(auto& declare) { declare("alpha", alpha, "weight of the last squared value"); }
  static State start(ergodic::Random& random) { return {random.normal()}; }
  void step(State& s, ergodic::Random& random) const { s.x = std::sqrt(1 + alpha * s.x * s.x) * random.normal(); }
  static void observe(const State& s, auto& record) { record("x2", s.x * s.x); }
};

int main(int argc, char** argv) { return ergodic::main<Arch>(argc, argv); }
