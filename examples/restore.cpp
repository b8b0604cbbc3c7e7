// Restores a noisy black-and-white picture under an Ising prior, by Gibbs sampling. Each pixel of the result has its
// more probable colour. Pictures are text, with '#' for black and '.' for white.
#include <ergodic/ergodic.h>

#include <fstream>

struct Restoration {
  std::string noisy_file = "noisy.txt";
  std::string restored_file = "restored.txt";
  double beta = 0.8;
  double noise = 0.15;

  std::vector<int> seen;
  size_t width = 0;
  std::array<std::array<double, 9>, 2> chance_of_black{};  // by the colour seen, and the neighbours' sum + 4

  using State = std::vector<int>;  // 1 for black

  void parameters(auto& declare) {
    declare.input_file("picture", noisy_file, "the noisy picture");
    declare.other("restored", restored_file, "where to write the result");
    declare("beta", beta, "how much neighbours want to agree");
    declare("noise", noise, "the probability that a pixel was flipped");
  }

  void prepare() {
    std::ifstream file(noisy_file);
    for (std::string line; file >> line; width = line.size()) {
      if (width > 0 && line.size() != width) throw std::invalid_argument("the picture's lines differ in length");
      for (const char pixel : line) seen.push_back(pixel == '#' ? 1 : 0);
    }
    if (seen.empty()) throw std::invalid_argument("the picture is empty");
    for (int sum = -4; sum <= 4; ++sum) {
      const double odds = ergodic::reproducible::exp(2 * beta * sum);
      chance_of_black[0][sum + 4] = odds * noise / (odds * noise + 1 - noise);
      chance_of_black[1][sum + 4] = odds * (1 - noise) / (odds * (1 - noise) + noise);
    }
  }

  State start(ergodic::Random& /*random*/) const { return seen; }

  void step(State& black, ergodic::Random& random) const {
    const auto spin = [&](bool exists, size_t pixel) { return exists ? 2 * black[pixel] - 1 : 0; };
    for (size_t i = 0; i < black.size(); ++i) {
      const int sum = spin(i % width > 0, i - 1) + spin(i % width + 1 < width, i + 1) + spin(i >= width, i - width) +
                      spin(i + width < black.size(), i + width);
      black[i] = random.bernoulli(chance_of_black[seen[i]][sum + 4]) ? 1 : 0;
    }
  }

  void observe(const State& black, auto& record) const {
    double flipped = 0;
    for (size_t i = 0; i < black.size(); ++i) flipped += black[i] != seen[i] ? 1 : 0;
    record("flipped", flipped / double(black.size()));
    record.average("black", black);
  }

  void finish(const ergodic::Results& results) const {
    std::ofstream file(restored_file);
    const std::vector<double>& black = results.averages.at("black");
    for (size_t i = 0; i < black.size(); ++i)
      file << (black[i] > 0.5 ? '#' : '.') << ((i + 1) % width == 0 ? "\n" : "");
    if (!file.flush()) throw std::runtime_error("cannot write " + restored_file);
  }
};

int main(int argc, char** argv) { return ergodic::main<Restoration>(argc, argv); }
