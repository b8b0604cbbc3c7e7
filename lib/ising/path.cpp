#include "lib/ising/path.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/core/error.h"
#include "lib/core/math.h"
#include "lib/ising/scales.h"

namespace ergodic::ising {
namespace {

constexpr size_t kMostPanels = 40;

/// Roughly how far the nearest zero of the partition function lies from a real beta. Polynomials fit the energy well on
/// a panel that is no wider than twice that.
double distance_to_zeros(const System& system, double beta) {
  const auto hypotenuse = [](double a, double b) { return std::sqrt(a * a + b * b); };
  const Lattice& lattice = system.lattice;
  const double of_field = hypotenuse(0.3 * beta, 0.5 / (1 + std::abs(system.field)));
  if (lattice.dimension() == 1) return of_field;
  const auto side = double(std::ranges::min(lattice.sides));
  const double rounding = lattice.dimension() == 2 ? 0.6 / side : 0.35 * reproducible::pow(side, -1.587);
  return std::min(of_field, hypotenuse(beta - critical_beta(lattice.dimension()), rounding));
}

class AveragingChains final : public Chains {
 public:
  AveragingChains(std::unique_ptr<Chains> ordinary, i64 draws_per_step, i64 thin)
      : ordinary_(std::move(ordinary)), draws_per_step_(draws_per_step), thin_(thin) {}

  void start(const Team& team) override { ordinary_->start(team); }

  void sample(const Stretch& stretch, const Team& team, const DrawBlock& draws) override {
    DrawBlock many = draws;
    many.length = draws_per_step_;
    if (team.is_leader()) values_.resize(many.all().size());
    team.barrier();
    many.values = values_.data();
    const auto advance = [&](Range steps) {
      const i64 length = draws_per_step_ * thin_;
      for (i64 step = steps.first; step < steps.last; ++step) {
        ordinary_->sample({{step * length, (step + 1) * length}, thin_, 0, stretch.is_warmup}, team, many);
        team.barrier();
      }
    };
    stretch.walk(advance, [&](i64 draw) {
      for (i64 chain = 0; chain < draws.chains && team.is_leader(); ++chain) {
        for (i64 variable = 0; variable < draws.variables; ++variable) {
          const auto series = many.series(chain, variable);
          draws.series(chain, variable)[draw] =
              std::accumulate(series.begin(), series.end(), 0.0) / double(series.size());
        }
      }
      team.barrier();
    });
  }

  std::vector<Range> state() const override { return ordinary_->state(); }
  void save(i64 offset, std::span<std::byte> bytes) override { ordinary_->save(offset, bytes); }
  void load(i64 offset, std::span<const std::byte> bytes) override { ordinary_->load(offset, bytes); }

 private:
  std::unique_ptr<Chains> ordinary_;
  i64 draws_per_step_;
  i64 thin_;
  std::vector<double> values_;
};

class PathPoint final : public Point {
 public:
  PathPoint(std::unique_ptr<Point> ordinary, const Lattice& lattice, double end, Json choices)
      : ordinary_(std::move(ordinary)), end_(end), choices_(std::move(choices)) {
    if (!choices_.is_null()) return;
    choices_ = ordinary_->choices();
    const i64 measurements = std::clamp<i64>(6000 / lattice.sites(), 1, 256);
    choices_["measurements"] = measurements;
    choices_["steps_per_measurement"] = std::min(ordinary_->default_thin(), measurements > 1 ? i64{3} : i64{64});
  }

  Json parameters() const override {
    Json parameters = ordinary_->parameters();
    parameters["path"] = end_;
    return parameters;
  }

  Json choices() const override { return choices_; }
  i64 default_thin() const override { return 1; }
  i64 draw_limit(i64 asked) const override { return ceil_div(asked, kPathDrawsDivisor); }
  double updates_per_step() const override { return ordinary_->updates_per_step() * double(measurements() * thin()); }

  Division division() const override {
    Division division = ordinary_->division();
    division.step_time *= double(measurements() * thin());
    return division;
  }

  std::unique_ptr<Chains> make_chains(Range chains, Group& sharers) override {
    return std::make_unique<AveragingChains>(ordinary_->make_chains(chains, sharers), measurements(), thin());
  }

 private:
  i64 measurements() const { return choices_.at("measurements"); }
  i64 thin() const { return choices_.at("steps_per_measurement"); }

  std::unique_ptr<Point> ordinary_;
  double end_;
  Json choices_;
};

}  // namespace

std::vector<double> lay_out_path(const System& system) {
  const double end = std::abs(system.beta);
  std::vector<double> betas;
  for (double from = 0; from < end;) {
    if (betas.size() == kMostPanels * kNodesPerPanel) refuse("--log-partition: beta {} is too far from 0", system.beta);
    double width = 2 * distance_to_zeros(system, from);
    const auto is_too_wide = [&] {
      const double nearest = std::clamp(critical_beta(system.lattice.dimension()), from, from + width);
      return width > 2 * distance_to_zeros(system, nearest);
    };
    while (is_too_wide()) width *= 0.95;
    const double to = from + 1.1 * width >= end ? end : from + width;
    for (size_t node = 1; node <= kNodesPerPanel; ++node) {
      const double place = (1 - reproducible::half_turns(double(node) / kNodesPerPanel).real()) / 2;
      betas.push_back(std::copysign(node == kNodesPerPanel ? to : from + (to - from) * place, system.beta));
    }
    from = to;
  }
  return betas;
}

std::unique_ptr<Point> make_path_point(std::unique_ptr<Point> ordinary, const Lattice& lattice, double end,
                                       const Json& choices) {
  return std::make_unique<PathPoint>(std::move(ordinary), lattice, end, choices);
}

}  // namespace ergodic::ising
