// A model that does almost nothing, for models.py. With `bare STEPS` it takes the steps without the runner.
#include <ergodic/ergodic.h>

#include <cstdio>

struct Trivial {
  using State = double;

  static State start(ergodic::Random& /*random*/) { return 0; }
  static void step(State& x, ergodic::Random& random) { x = x / 2 + random.uniform(); }
  static void observe(State x, auto& record) { record("x", x); }
};

int main(int argc, char** argv) {
  if (argc != 3 || std::string_view(argv[1]) != "bare") return ergodic::main<Trivial>(argc, argv);
  ergodic::Random random({}, 0);
  double x = 0;
  for (long steps = std::stol(argv[2]); steps > 0; --steps) Trivial::step(x, random);
  std::printf("%g\n", x);
}
