#include "lib/ising/ising_point.h"

#include <utility>

#include "lib/core/error.h"
#include "lib/ising/checkerboard.h"
#include "lib/ising/flat/ladder.h"
#include "lib/ising/gpu.h"
#include "lib/ising/single_site.h"

namespace ergodic::ising {
namespace {

class IsingPoint : public Point {
 public:
  IsingPoint(System system, Json choices, const PointOptions& options, const PointContext& context)
      : system_(std::move(system)), choices_(std::move(choices)), measures_(options.measures), seed_(context.seed) {}

  Json parameters() const final { return parameters_of(system_); }
  Json choices() const final { return choices_; }
  double updates_per_step() const override { return double(system_.lattice.sites()); }
  i64 default_thin() const override { return ising::default_thin(system_, Dynamics::from_choices(choices_)); }

  Division division() const final {
    Division division = division_of_spins();
    // The structure factor takes a wave for each rung, and counts for each chain, in every layer.
    const double layers = measures_.structure_factor ? double(system_.lattice.longest_side()) : 0;
    division.memory_bytes += 16 * layers * double(division.rungs);
    division.scratch_bytes += layers * double(40 + 8 * division.chains_per_batch);
    return division;
  }

 protected:
  virtual Division division_of_spins() const = 0;

  System system_;
  Json choices_;
  Measures measures_;
  Seed seed_;
};

class SingleSitePoint final : public IsingPoint {
 public:
  using IsingPoint::IsingPoint;

  Division division_of_spins() const override { return SingleSiteChain::division(system_.lattice); }

  std::unique_ptr<Chains> make_chains(Range chains, Group& /*sharers*/) override {
    return std::make_unique<SingleSiteChain>(system_, measures_, seed_, chains.first);
  }
};

class PackedPoint final : public IsingPoint {
 public:
  PackedPoint(const System& system, const Json& choices, const PointOptions& options, const PointContext& context)
      : IsingPoint(system, choices, options, context),
        chains_(context.chains),
        on_gpu_(options.on_gpu),
        layout_(system.lattice, settle_packing()) {
    if (on_gpu_) select_gpu(context.rank_on_host);
  }

  Division division_of_spins() const override {
    Division division = CheckerboardChains::division(layout_);
    if (on_gpu_) {
      division.memory_bytes /= 100;  // the host keeps tables and halos
      division.step_time /= 100;
      division.most_threads = chains_ / 256;  // to turn tallies into draws
      division.joins_batches = true;
    }
    return division;
  }

  std::unique_ptr<Chains> make_chains(Range chains, Group& sharers) override {
    if (on_gpu_) {
      const Storage part(layout_, layout_.part(sharers.rank(), sharers.size()));
      require_gpu_memory(double(sizeof(u32)) * double(part.size) *
                         double(ceil_div(chains.size(), layout_.chains_per_word)));
    }
    // A rank holds the same part of all its batches of a point.
    if (!geometry_) geometry_ = std::make_shared<Geometry>(layout_, sharers.rank(), sharers.size());
    return std::make_unique<CheckerboardChains>(system_, Dynamics::from_choices(choices_).local, geometry_, seed_,
                                                chains, sharers, on_gpu_ ? make_gpu_spins : make_cpu_spins, measures_);
  }

 private:
  Packing settle_packing() {
    const int dimension = system_.lattice.dimension();
    if (!choices_.contains("packing")) choices_["packing"] = choose_packing(system_.lattice, chains_).name(dimension);
    return Packing::parse(choices_.at("packing").get<std::string>(), dimension);
  }

  i64 chains_;
  bool on_gpu_;
  Layout layout_;
  std::shared_ptr<const Geometry> geometry_;
};

/// The first point of a ladder makes the chains of all. Its rungs share their dynamics.
class FlatPoint final : public IsingPoint {
 public:
  FlatPoint(const std::vector<System>& ladder, size_t rung, const Json& choices, const PointOptions& options,
            const PointContext& context)
      : IsingPoint(ladder[rung], choices, options, context), ladder_{{}, measures_} {
    const Dynamics dynamics = Dynamics::from_choices(choices_);
    for (size_t i = 0; i < ladder.size(); ++i) {
      thin_ = std::min(thin_, ising::default_thin(ladder[i], dynamics));
      if (rung == 0) ladder_.rungs.push_back({ladder[i], dynamics, {seed_.run, seed_.point + i64(i)}});
    }
  }

  i64 default_thin() const override { return thin_; }
  Division division_of_spins() const override {
    return ladder_.rungs.empty() ? Division{.step_time = 0, .rungs = 0} : ladder_.division();
  }

  std::unique_ptr<Chains> make_chains(Range chains, Group& sharers) override {
    if (!grid_) grid_.emplace(system_.lattice);
    return make_ladder_chain(ladder_, *grid_, chains.first, sharers);
  }

 private:
  Ladder ladder_;
  i64 thin_ = std::numeric_limits<i64>::max();
  std::optional<Grid> grid_;
};

/// A ladder needs clusters if any rung does.
Dynamics dynamics_for(const std::vector<System>& ladder, const std::string& update) {
  for (const System& system : ladder) {
    if (const Dynamics dynamics = Dynamics::choose(update, system); dynamics.cluster != Cluster::kNone) return dynamics;
  }
  return Dynamics::choose(update, ladder.front());
}

}  // namespace

std::unique_ptr<Point> make_ising_point(const std::vector<System>& ladder, size_t rung, const PointOptions& options,
                                        const PointContext& context) {
  const System& system = ladder[rung];
  const Json choices = context.choices.is_null() ? dynamics_for(ladder, options.update).choices() : context.choices;
  const Dynamics dynamics = Dynamics::from_choices(choices);
  const std::string name = choices.at("update");
  const bool is_tempered = ladder.size() > 1;
  const bool is_flat = is_tempered || dynamics.cluster != Cluster::kNone;
  if (options.on_gpu && is_tempered) refuse("--tempering has no GPU form; use --device cpu");
  if (options.on_gpu && (is_flat || dynamics.local == Update::kSingleSite)) {
    refuse("--update {} has no GPU form; use --update heat-bath or metropolis, or --device cpu",
           options.update == "auto" ? fmt::format("auto chose {} at beta {}, which", name, system.beta) : name);
  }
  if (dynamics.local == Update::kSingleSite) {
    if (is_tempered) refuse("--tempering does not work with --update single-site; use --update metropolis");
    return std::make_unique<SingleSitePoint>(system, choices, options, context);
  }
  if (!is_flat) return std::make_unique<PackedPoint>(system, choices, options, context);
  if (system.lattice.sites() > Grid::kMostSites) {
    refuse(
        "cluster updates and --tempering number the sites in 32 bits, so they take at most {}; use --update heat-bath "
        "alone",
        Grid::kMostSites);
  }
  return std::make_unique<FlatPoint>(ladder, rung, choices, options, context);
}

Json parameters_of(const System& system) {
  return {{"size", system.lattice.name()},
          {"beta", system.beta},
          {"boundary", system.lattice.periodic ? "periodic" : "free"},
          {"field", system.field}};
}

System system_of(const Json& parameters) {
  return {Lattice::parse(parameters.at("size").get<std::string>(), parameters.at("boundary") == "periodic"),
          parameters.at("beta"), parameters.at("field")};
}

}  // namespace ergodic::ising
