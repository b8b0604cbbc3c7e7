// The samplers' own transition matrices on tiny cases, judged by the exact methods for finite chains.
#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "lib/ising/scalar_kernel.h"
#include "lib/markov/dense.h"
#include "lib/markov/long_run.h"
#include "lib/table/pivot.h"
#include "tests/support/tables.h"

namespace ergodic {
namespace {

using markov::Dense;

markov::Matrix sparse(const Dense& dense) {
  markov::Matrix matrix;
  for (size_t i = 0; i < dense.size; ++i, matrix.end_vertex()) {
    for (size_t j = 0; j < dense.size; ++j) matrix.add(j, dense.row(i)[j]);
  }
  return matrix;
}

/// The largest relative error of the stationary law; infinite unless the chain is irreducible and aperiodic.
double error_of_law(const Dense& dense, const std::vector<double>& weights) {
  const markov::Matrix matrix = sparse(dense);
  const markov::Structure structure(matrix);
  if (structure.classes.size() > 1 || structure.classes[0].period != 1) return HUGE_VAL;
  const auto law = markov::Stationary(matrix).law;
  double error = 0;
  for (size_t i = 0; i < law.size(); ++i)
    error = std::max(error, std::abs(law[i] / law[0] * weights[0] / weights[i] - 1));
  return error;
}

/// Random words in which the coin of bit 0 first fails at a given toss.
struct Tosses {
  u32 next() {
    const int word = words++;
    if (word < kLevels) return u32(word < failure);
    const int left = failure - kLevels - 32 * (word - kLevels);
    return left >= 32 ? 0 : 1U << std::max(left, 0);
  }
  u32 next_where(u32 /*wanted*/) { return next(); }

  int failure = 0;
  int words = 0;
};

/// A lattice with its spins as the bits of a state's number.
class Tiny {
 public:
  Tiny(ising::System system, ising::Update update)
      : system_(std::move(system)), rule_(system_, update), sites_(int(system_.lattice.sites())) {}

  std::vector<double> weights() const {
    std::vector<double> all;
    for (u32 state = 0; state < 1U << sites_; ++state) {
      double exponent = 0;
      for (int site = 0; site < sites_; ++site)
        exponent += spin(state, site) * (sum_around(state, site) / 2 + system_.field);
      all.push_back(std::exp(system_.beta * exponent));
    }
    return all;
  }

  /// Two sweeps, in which the faces of an odd periodic side take turns to rest. Sites of one colour commute.
  Dense checkerboard() const {
    Dense matrix = of_site(0, [](u32 state) { return double(state & 1); });
    const i64 side = system_.lattice.sides[0];
    for (const i64 resting : {i64{0}, side - 1}) {
      for (int colour = 0; colour < 2; ++colour) {
        for (int site = 0; site < sites_; ++site) {
          const bool rests = system_.lattice.periodic && side % 2 == 1 && site % side == resting;
          if (colour_of(site) == colour && !rests)
            matrix = matrix * of_site(site, [&](u32 state) { return chance_of_up(state, site); });
        }
      }
    }
    return matrix;
  }

  /// One proposal at a random site, accepted `boost` times as often as it should be at most.
  Dense single_site(double boost = 1) const {
    Dense mean(size_t{1} << sites_);
    for (int site = 0; site < sites_; ++site) {
      const Dense one = of_site(site, [&](u32 state) {
        const double cost = 2 * system_.beta * spin(state, site) * (sum_around(state, site) + system_.field);
        const double flips = std::min(1.0, boost * std::ldexp(double(ising::metropolis_acceptance(cost)), -64));
        return spin(state, site) > 0 ? 1 - flips : flips;
      });
      for (size_t i = 0; i < mean.values.size(); ++i) mean.values[i] += one.values[i] / sites_;
    }
    return mean;
  }

 private:
  static double spin(u32 state, int site) { return (state >> site & 1) != 0 ? 1 : -1; }

  int colour_of(i64 site) const {
    i64 sum = 0;
    for (const i64 side : system_.lattice.sides) sum += std::exchange(site, site / side) % side;
    return int(sum % 2);
  }

  /// -1 across a free edge.
  std::vector<int> neighbours(int site) const {
    std::vector<int> all;
    i64 stride = 1;
    for (const i64 side : system_.lattice.sides) {
      const i64 at = site / stride % side;
      for (const i64 next : {at + 1, at - 1}) {
        all.push_back(system_.lattice.periodic || (next >= 0 && next < side)
                          ? int(site + ((next + side) % side - at) * stride)
                          : -1);
      }
      stride *= side;
    }
    return all;
  }

  double sum_around(u32 state, int site) const {
    double sum = 0;
    for (const int other : neighbours(site)) sum += other < 0 ? 0 : spin(state, other);
    return sum;
  }

  /// Runs the kernel on every outcome of its coins, and of the leaves at free edges.
  double chance_of_up(u32 state, int site) const {
    const auto others = neighbours(site);
    const u32 own = state >> site & 1;
    const double differs = over_tosses([&](Tosses& tosses) { return scalar::bernoulli(tosses, rule_.leaf); });
    double chance = 0;
    for (u32 leaves = 0; leaves < 1U << others.size(); ++leaves) {
      double weight = 1;
      std::array<u32, 6> words{};
      for (size_t n = 0; n < others.size(); ++n) {
        const u32 leaf = leaves >> n & 1;
        weight *= others[n] >= 0 ? 1 - leaf : leaf == 1 ? differs : 1 - differs;
        words[n] = others[n] >= 0 ? state >> others[n] & 1 : own ^ leaf;
      }
      if (weight > 0) chance += weight * over_tosses([&](Tosses& tosses) { return new_spin(own, words, tosses); });
    }
    return chance;
  }

  u32 new_spin(u32 own, const std::array<u32, 6>& words, Tosses& tosses) const {
    u32 result = 0;
    with_constants(rule_, [&]<int kDimension, ising::Rule::Kind kKind>() {
      std::array<u32, 2 * size_t{kDimension}> some{};
      std::copy_n(words.begin(), some.size(), some.begin());
      result = ising::one_lane::new_spins<kDimension, kKind>(own, some, rule_, tosses);
    });
    return result;
  }

  template <class Outcome>
  static double over_tosses(const Outcome& outcome) {
    double chance = 0;
    for (int failure = 63; failure >= 0; --failure) {
      Tosses tosses{failure};
      chance += std::ldexp(double(outcome(tosses) & 1), -failure - 1);
    }
    return chance;
  }

  template <class ChanceOfUp>
  Dense of_site(int site, const ChanceOfUp& chance_of_up) const {
    Dense matrix(size_t{1} << sites_);
    for (u32 state = 0; state < matrix.size; ++state) {
      matrix.row(state)[state & ~(1U << site)] = 1 - (matrix.row(state)[state | 1U << site] = chance_of_up(state));
    }
    return matrix;
  }

  ising::System system_;
  ising::Rule rule_;
  int sites_;
};

TEST(ExactMatrix, EveryLocalIsingUpdateIsIrreducibleWithTheIsingLaw) {
  for (const char* size : {"3", "4", "2x2", "3x2", "2x2x2"}) {
    for (const bool periodic : {true, false}) {
      for (const auto& [beta, field] : {std::pair(0.0, 0.0), {0.3, 0}, {-0.4, 0}, {0.25, -0.6}}) {
        const ising::System system{ising::Lattice::parse(size, periodic), beta, field};
        const Tiny heat_bath(system, ising::Update::kHeatBath);
        const Tiny metropolis(system, ising::Update::kMetropolis);
        for (const Dense& matrix : {heat_bath.checkerboard(), metropolis.checkerboard(), metropolis.single_site()}) {
          EXPECT_LT(error_of_law(matrix, heat_bath.weights()), 1e-12) << size << ' ' << periodic << ' ' << beta;
        }
      }
    }
  }
}

TEST(ExactMatrix, PlantedFaultsAreCaught) {
  const Tiny hot({ising::Lattice::parse("2x2"), 0}, ising::Update::kMetropolis);
  EXPECT_EQ(error_of_law(hot.single_site(8.0 / 7), hot.weights()),
            HUGE_VAL);  // flips that are certain make it periodic
  const Tiny warm({ising::Lattice::parse("2x2"), 0.3}, ising::Update::kMetropolis);
  EXPECT_GT(error_of_law(warm.single_site(1.15), warm.weights()), 1e-3);
}

// Proposals do not depend on the counts, so it is enough that each is as likely as its opposite. The matrix is that of
// the proposals seen, each paired with its opposite.
TEST(ExactMatrix, ThePivotChainIsIrreducibleWithTheHypergeometricLaw) {
  for (const char* text :
       {"2 1 0 / 1 3 2", "NA 7 1 / 2 NA 6 / 8 1 NA", "1 2 NA NA / NA 1 2 NA / NA NA 2 1 / 3 NA 1 1", "30 20 / 25 28"}) {
    const table::Table given = testing::table_of(text);
    const table::Fiber fiber(given);
    const table::Pivots pivots(fiber);
    std::map<std::pair<std::vector<u32>, i64>, std::array<double, 2>> proposals;
    Random random({5, 5}, 0);
    constexpr int kProposals = 100'000;
    std::vector<u32> loop;
    for (int i = 0; i < kProposals; ++i) {
      if (const i64 amount = pivots.propose(random, loop); amount != 0)
        ++proposals[{loop, std::abs(amount)}][size_t(amount > 0)];
    }

    std::vector<std::vector<i64>> states;
    std::vector<double> weights;
    for (const auto& [counts, probability] : testing::all_tables(given)) {
      auto& state = states.emplace_back();
      for (const table::Cell& cell : fiber.cells) state.push_back(counts[cell.source]);
      weights.push_back(probability);
    }
    Dense matrix(states.size());
    for (size_t from = 0; from < states.size(); ++from) {
      matrix.row(from)[from] = 1;
      for (const auto& [move, seen] : proposals) {
        ASSERT_LT(std::abs(seen[0] - seen[1]), 5 * std::sqrt(seen[0] + seen[1]));
        for (const i64 amount : {move.second, -move.second}) {
          const double chance = (seen[0] + seen[1]) / 2 / kProposals *
                                std::min(1.0, std::exp(pivots.log_ratio(states[from], move.first, amount)));
          if (chance == 0) continue;
          auto next = states[from];
          table::Pivots::apply(next, move.first, amount);
          matrix.values.at(from * states.size() + (std::ranges::find(states, next) - states.begin())) += chance;
          matrix.row(from)[from] -= chance;
        }
      }
    }
    EXPECT_LT(error_of_law(matrix, weights), 1e-11) << text;
  }
}

}  // namespace
}  // namespace ergodic
