#pragma once

#include <optional>

#include "lib/core/stopwatch.h"
#include "lib/run/model.h"

namespace ergodic {

/// Tells how a run is going: on a terminal in one line that is rewritten, in a log at growing intervals.
class ProgressLine {
 public:
  explicit ProgressLine(WorkUnit unit);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { erase(); }

  /// Counts a round. `work` and `work_left` are in any one unit.
  void advance(const RunData& run, double updates, double work, std::optional<double> work_left);

  void count_commit(double seconds);

  /// The closing line of a run that took a while.
  void finish();

 private:
  void erase();

  std::string rate(double seconds) const;

  WorkUnit unit_;
  Stopwatch stopwatch_;
  bool on_terminal_;
  bool is_shown_ = false;
  double next_line_;
  double updates_ = 0;
  double work_ = 0;
  i64 commits_ = 0;
  double commit_seconds_ = 0;
};

}  // namespace ergodic
