#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lib/ising/system.h"
#include "lib/run/model.h"

namespace ergodic::ising {

struct PointOptions {
  std::string update;
  bool on_gpu = false;
  Measures measures;
};

/// `ladder` holds the systems that swap states, or only this point's; `rung` is its place among them.
std::unique_ptr<Point> make_ising_point(const std::vector<System>& ladder, size_t rung, const PointOptions& options,
                                        const PointContext& context);

Json parameters_of(const System& system);
System system_of(const Json& parameters);

}  // namespace ergodic::ising
