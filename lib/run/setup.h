#pragma once

#include <memory>
#include <vector>

#include "lib/io/run_writer.h"
#include "lib/run/model.h"
#include "lib/run/plan.h"

namespace ergodic {

/// A run with nothing left open, checked against the file that it resumes. Making it is collective, and changes
/// no file.
struct Setup {
  Setup(const World& world, const Model& model, Plan asked, const Json& settings);

  i64 thin(size_t point) const { return info.choices[point].at("thin"); }

  const Model& model;
  Plan plan;
  int threads;  ///< of this rank
  RunInfo info;
  std::vector<Progress> progress;
  std::vector<std::unique_ptr<Point>> points;
  bool has_state = false;             ///< whether the file has chains to go on from
  std::unique_ptr<RunWriter> writer;  ///< on rank 0, if there is a file

 private:
  void add_point(const PointContext& context);
};

}  // namespace ergodic
