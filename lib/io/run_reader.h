#pragma once

#include <filesystem>
#include <vector>

#include "lib/io/run_data.h"
#include "lib/io/run_format.h"

namespace ergodic {

struct Commit {
  i64 number = 0;  ///< its slot is number % 2
  std::vector<Progress> progress;
  std::vector<double> tallies;
};

/// The newest commit that is intact. To resume, its chains' states must be intact too.
Commit find_commit(const RunFile& file, const std::string& name, bool to_resume);

/// The committed draws of a run file, which may be finished, cut off or still being written.
class RunReader final : public RunData {
 public:
  explicit RunReader(const std::filesystem::path& path);

  Draws read(size_t point, size_t variable) const override { return file_.read_draws(point, variable, kept(point)); }

 private:
  RunFile file_;
};

}  // namespace ergodic
