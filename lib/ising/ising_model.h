#pragma once

#include <string>
#include <vector>

#include "lib/run/model.h"
#include "lib/run/options.h"

namespace ergodic::ising {

/// One point for each size and beta; beta varies fastest.
class IsingModel final : public Model {
 public:
  void declare(Options& options);

  std::string name() const override { return "ising"; }
  std::vector<std::string> variables() const override;
  size_t points() const override;
  WorkUnit work_unit() const override { return {"updates", "ns", 1e-9}; }
  std::unique_ptr<Point> make_point(const PointContext& context) const override;

 private:
  std::vector<std::string> sizes_{"64x64"};
  std::vector<double> betas_{0.4};
  std::string boundary_ = "periodic";
  double field_ = 0;
  std::string update_ = "auto";
  std::string device_ = "cpu";
};

}  // namespace ergodic::ising
