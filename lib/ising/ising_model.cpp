#include "lib/ising/ising_model.h"

#include <cmath>
#include <map>
#include <utility>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/ising/checkerboard.h"
#include "lib/ising/gpu.h"
#include "lib/ising/single_site.h"

namespace ergodic::ising {
namespace {

constexpr size_t kMostPoints = 10'000;

/// Keeps every product of beta, field and sites finite, and its square too.
constexpr double kLargestParameter = 1e30;

double bounded(double value) {
  if (!(std::abs(value) <= kLargestParameter)) refuse("{} is too large; the limit is {}", value, kLargestParameter);
  return value;
}

std::vector<std::string> parse_sizes(std::string_view text) {
  std::vector<std::string> sizes;
  for (const auto size : split(text, ',')) sizes.push_back(Lattice::parse(size).name());
  return sizes;
}

std::vector<double> parse_betas(std::string_view text) {
  auto betas = parse_scan(text);
  std::ranges::for_each(betas, bounded);
  return betas;
}

std::vector<double> parse_temperatures(std::string_view text) {
  auto betas = parse_scan(text);
  for (double& value : betas) {
    if (value == 0) refuse("a temperature cannot be 0; use a large --beta");
    value = bounded(1 / value);
  }
  return betas;
}

class IsingPoint final : public Point {
 public:
  IsingPoint(System system, const std::string& update, bool on_gpu, const PointContext& context)
      : system_(std::move(system)),
        seed_(context.seed),
        chains_(context.chains),
        choices_(context.choices),
        on_gpu_(on_gpu) {
    const Lattice& lattice = system_.lattice;
    if (choices_.is_null()) {
      choices_["update"] = update == "auto" ? "heat-bath" : update;
      if (update != "single-site") {
        choices_["packing"] = choose_packing(lattice, context.chains).name(lattice.dimension());
      }
    }
    const std::map<std::string, Update> updates = {
        {"heat-bath", Update::kHeatBath}, {"metropolis", Update::kMetropolis}, {"single-site", Update::kSingleSite}};
    update_ = updates.at(choices_.at("update"));
    if (update_ != Update::kSingleSite) {
      layout_.emplace(lattice, Packing::parse(choices_.at("packing").get<std::string>(), lattice.dimension()));
    }
    if (on_gpu && !layout_) {
      refuse("--update {} has no GPU form; use --update heat-bath or metropolis, or --device cpu",
             choices_.at("update").get<std::string>());
    }
    if (on_gpu) select_gpu(context.rank_on_host);
  }

  Json parameters() const override {
    return {{"size", system_.lattice.name()},
            {"beta", system_.beta},
            {"boundary", system_.lattice.periodic ? "periodic" : "free"},
            {"field", system_.field}};
  }

  Json choices() const override { return choices_; }
  i64 default_thin() const override { return ising::default_thin(system_, update_); }
  double updates_per_step() const override { return double(system_.lattice.sites()); }

  Division division() const override {
    if (!layout_) return SingleSiteChain::division(system_.lattice);
    Division division = CheckerboardChains::division(*layout_);
    if (on_gpu_) {
      division.memory_bytes /= 100;  // the host keeps tables and halos
      division.step_time /= 100;
      division.most_threads = chains_ / 256;  // to turn tallies into draws
      division.joins_batches = true;
    }
    return division;
  }

  std::unique_ptr<Chains> make_chains(Range chains, Group& sharers) override {
    if (!layout_) return std::make_unique<SingleSiteChain>(system_, seed_, chains.first);
    if (on_gpu_) {
      const Storage part(*layout_, layout_->part(sharers.rank(), sharers.size()));
      require_gpu_memory(double(sizeof(u32)) * double(part.size) *
                         double(ceil_div(chains.size(), layout_->chains_per_word)));
    }
    // A rank holds the same part of all its batches of a point.
    if (!geometry_) geometry_ = std::make_shared<Geometry>(*layout_, sharers.rank(), sharers.size());
    return std::make_unique<CheckerboardChains>(system_, update_, geometry_, seed_, chains, sharers,
                                                on_gpu_ ? make_gpu_spins : make_cpu_spins);
  }

 private:
  System system_;
  Seed seed_;
  i64 chains_;
  Json choices_;
  bool on_gpu_;
  Update update_;
  std::optional<Layout> layout_;
  std::shared_ptr<const Geometry> geometry_;
};

}  // namespace

void IsingModel::declare(Options& options) {
  options.setting({"size", "LxM", "1 to 3 sides, each at least 2; a comma list scans (default 64x64)"}, sizes_,
                  parse_sizes);
  options.setting({"beta", "B", "inverse temperature; 0.3,0.4 or 0.40:0.48:9 scans (default 0.4)"}, betas_,
                  parse_betas);
  options.option({"temperature", "T", "1 / beta, in the same forms"}, betas_, parse_temperatures);
  options.instead_of("beta");
  options.setting({"boundary", "NAME", "periodic (default) or free"}, boundary_, one_of({"periodic", "free"}));
  options.setting({"field", "H", "external field (default 0)"}, field_,
                  [](std::string_view text) { return bounded(parse_finite(text)); });
  options.setting({"update", "NAME", "auto (default), heat-bath, metropolis or single-site"}, update_,
                  one_of({"auto", "heat-bath", "metropolis", "single-site"}));
  options.option({"device", "NAME", "cpu (default) or gpu; both give the same draws"}, device_, one_of({"cpu", "gpu"}));
}

std::vector<std::string> IsingModel::variables() const { return {kVariables.begin(), kVariables.end()}; }

size_t IsingModel::points() const {
  const size_t points = sizes_.size() * betas_.size();
  if (points > kMostPoints) refuse("the scan has {} points; the limit is {}", points, kMostPoints);
  return points;
}

std::unique_ptr<Point> IsingModel::make_point(const PointContext& context) const {
  const auto point = size_t(context.seed.point);
  const auto lattice = Lattice::parse(sizes_[point / betas_.size()], boundary_ == "periodic");
  return std::make_unique<IsingPoint>(System{lattice, betas_[point % betas_.size()], field_}, update_, device_ == "gpu",
                                      context);
}

}  // namespace ergodic::ising
