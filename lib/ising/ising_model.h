#pragma once

#include <string>
#include <vector>

#include "lib/ising/system.h"
#include "lib/run/model.h"
#include "lib/run/options.h"

namespace ergodic::ising {

/// One point for each size and beta, of which beta varies fastest; then those of the paths for --log-partition.
class IsingModel final : public Model {
 public:
  void declare(Options& options);

  std::string name() const override { return "ising"; }
  std::vector<std::string> variables() const override;
  size_t points() const override;
  WorkUnit work_unit() const override { return {"updates", "ns", 1e-9}; }
  std::unique_ptr<Point> make_point(const PointContext& context) const override;

  Json tallies() const override;
  void conclude(const World& world, const Sketch& sketch) const override;

 private:
  struct PathNode {
    System system;
    double end = 0;
  };

  System system_at(size_t size, double beta) const;
  const std::vector<PathNode>& path_nodes() const;
  std::vector<std::string> sizes_{"64x64"};
  std::vector<double> betas_{0.4};
  std::string boundary_ = "periodic";
  double field_ = 0;
  std::string update_ = "auto";
  std::string device_ = "cpu";
  bool tempering_ = false;
  bool log_partition_ = false;
  Measures measures_;
  std::optional<std::string> snapshot_;
  mutable std::optional<std::vector<PathNode>> path_nodes_;
};

}  // namespace ergodic::ising
