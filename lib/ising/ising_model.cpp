#include "lib/ising/ising_model.h"

#include <cmath>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/io/output_file.h"
#include "lib/ising/flat/ladder.h"
#include "lib/ising/ising_point.h"
#include "lib/ising/observer.h"
#include "lib/ising/path.h"
#include "lib/ising/picture.h"

namespace ergodic::ising {
namespace {

constexpr size_t kMostPoints = 10'000;
constexpr size_t kMostPictures = 256;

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
  options.setting({"update", "NAME", "auto (default), heat-bath, metropolis, single-site, swendsen-wang or wolff"},
                  update_, one_of({"auto", "heat-bath", "metropolis", "single-site", "swendsen-wang", "wolff"}));
  options.setting_flag("tempering", "swap states between neighbouring betas of the scan", tempering_);
  options.setting_flag("log-partition", "estimate log Z per site, along a path from beta 0", log_partition_);
  options.setting_flag("correlation-length", "measure the structure factor too, for the second-moment length",
                       measures_.structure_factor);
  options.option({"snapshot", "OUT.png", "draw the last state of each point's first chain"}, snapshot_,
                 parse_output_path);
  options.option({"device", "NAME", "cpu (default) or gpu; both give the same draws"}, device_, one_of({"cpu", "gpu"}));
}

std::vector<std::string> IsingModel::variables() const {
  std::vector<std::string> names(kVariables.begin(), kVariables.end());
  if (measures_.structure_factor) names.emplace_back("structure_factor");
  return names;
}

Json IsingModel::tallies() const { return tempering_ || update_ == "wolff" ? Ladder::tallies() : Json::object(); }

System IsingModel::system_at(size_t size, double beta) const {
  return {Lattice::parse(sizes_[size], boundary_ == "periodic"), beta, field_};
}

const std::vector<IsingModel::PathNode>& IsingModel::path_nodes() const {
  if (path_nodes_) return *path_nodes_;
  auto& nodes = path_nodes_.emplace();
  const auto [least, most] = std::ranges::minmax(betas_);
  for (size_t size = 0; size < sizes_.size() && log_partition_; ++size) {
    for (const double end : {std::min(least, 0.0), std::max(most, 0.0)}) {
      for (const double beta : lay_out_path(system_at(size, end))) nodes.push_back({system_at(size, beta), end});
    }
  }
  return nodes;
}

size_t IsingModel::points() const {
  const size_t asked = sizes_.size() * betas_.size();
  if (asked > kMostPoints) refuse("the scan has {} points; the limit is {}", asked, kMostPoints);
  const bool is_monotone = std::ranges::adjacent_find(betas_, std::greater_equal()) == betas_.end() ||
                           std::ranges::adjacent_find(betas_, std::less_equal()) == betas_.end();
  if (tempering_ && (betas_.size() < 2 || !is_monotone)) {
    refuse("--tempering needs two or more betas, in rising or falling order, as in --beta 0.40:0.48:9");
  }
  if (snapshot_ && asked > kMostPictures) refuse("--snapshot shows at most {} points", kMostPictures);
  return asked + path_nodes().size();
}

std::unique_ptr<Point> IsingModel::make_point(const PointContext& context) const {
  const PointOptions options{update_, device_ == "gpu", measures_};
  const auto point = size_t(context.seed.point);
  const size_t size = point / betas_.size();
  if (size >= sizes_.size()) {
    const auto& [system, end] = path_nodes()[point - sizes_.size() * betas_.size()];
    return make_path_point(make_ising_point({system}, 0, options, context), system.lattice, end, context.choices);
  }
  std::vector<System> ladder(tempering_ ? betas_.size() : 1, system_at(size, betas_[point % betas_.size()]));
  for (size_t rung = 0; rung < ladder.size() && tempering_; ++rung) ladder[rung].beta = betas_[rung];
  return make_ising_point(ladder, point % ladder.size(), options, context);
}

void IsingModel::conclude(const World& world, const Sketch& sketch) const {
  if (!snapshot_) return;
  const size_t points = sizes_.size() * betas_.size();
  const auto columns = size_t(std::ceil(std::sqrt(double(points))));
  const size_t side = std::min<size_t>(1024, 2048 / columns);
  std::vector<GreyImage> images;
  for (size_t point = 0; point < points; ++point) {
    auto canvas = sketch(point, side * side);
    images.push_back(Picture(system_at(point / betas_.size(), 0).lattice, canvas).image());
  }
  world.on_root([&] { write_output(*snapshot_, to_png(tile(images, i64(columns)))); });
}

}  // namespace ergodic::ising
