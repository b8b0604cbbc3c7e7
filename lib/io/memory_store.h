#pragma once

#include <vector>

#include "lib/io/run_data.h"

namespace ergodic {

/// The draws of a run that writes no file.
class MemoryStore final : public RunStore {
 public:
  MemoryStore(RunInfo run, std::vector<Progress> start);

  void append(size_t point, const DrawBlock& block) override;
  Draws read(size_t point, size_t variable) const override;

 private:
  std::vector<std::vector<std::vector<double>>> blocks_;  // by point, as they came
};

}  // namespace ergodic
