#include "lib/run/progress_line.h"

#include <unistd.h>

#include <algorithm>

#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic {
namespace {

constexpr double kQuietSeconds = 0.5;

std::string describe(const RunData& run) {
  const Progress& point = furthest_behind(run.progress);
  if (point.draws == 0) return fmt::format("warming up, step {}", point.step);
  return fmt::format("draw {} of {}", point.draws, point.target_draws);
}

}  // namespace

ProgressLine::ProgressLine() : on_terminal_(isatty(STDERR_FILENO) != 0), next_line_(on_terminal_ ? kQuietSeconds : 2) {}

void ProgressLine::advance(const RunData& run, double updates, double work, std::optional<double> work_left) {
  updates_ += updates;
  work_ += work;
  const double seconds = stopwatch_.seconds();
  if (seconds < next_line_) return;
  std::string line =
      fmt::format("seed {}: {}, {:.3g} updates/ns", run.info.seed, describe(run), updates_ / seconds / 1e9);
  if (work_left) line += fmt::format(", {} left", format_duration(*work_left / work_ * seconds));
  if (on_terminal_) {
    fmt::print(stderr, "\r{}\x1b[K", line);
    is_shown_ = true;
    next_line_ = seconds + 0.1;
  } else {
    remark("{}", line);
    next_line_ = seconds + std::min(seconds, 600.0);
  }
}

void ProgressLine::count_commit(double seconds) {
  ++commits_;
  commit_seconds_ += seconds;
}

void ProgressLine::finish() {
  erase();
  const double seconds = stopwatch_.seconds();
  if (seconds < kQuietSeconds) return;
  remark("{:.3g} updates in {}, {:.4g} updates/ns{}", updates_, format_duration(seconds), updates_ / seconds / 1e9,
         commits_ > 0 ? fmt::format("; commits: {} in {:.3f} s", commits_, commit_seconds_) : "");
}

void ProgressLine::erase() {
  if (is_shown_) std::fputs("\r\x1b[K", stderr);
  is_shown_ = false;
}

}  // namespace ergodic
