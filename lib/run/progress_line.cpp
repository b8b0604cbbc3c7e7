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

ProgressLine::ProgressLine(WorkUnit unit)
    : unit_(unit), on_terminal_(isatty(STDERR_FILENO) != 0), next_line_(on_terminal_ ? kQuietSeconds : 2) {}

std::string ProgressLine::rate(double seconds) const {
  return fmt::format("{:.4g} {}/{}", updates_ / seconds * unit_.seconds, unit_.name, unit_.time_name);
}

void ProgressLine::advance(const RunData& run, double updates, double work, std::optional<double> work_left) {
  updates_ += updates;
  work_ += work;
  const double seconds = stopwatch_.seconds();
  if (seconds < next_line_) return;
  std::string line = fmt::format("seed {}: {}, {}", run.info.seed, describe(run), rate(seconds));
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
  remark("{:.3g} {} in {}, {}{}", updates_, unit_.name, format_duration(seconds), rate(seconds),
         commits_ > 0 ? fmt::format("; commits: {} in {:.3f} s", commits_, commit_seconds_) : "");
}

void ProgressLine::erase() {
  if (is_shown_) std::fputs("\r\x1b[K", stderr);
  is_shown_ = false;
}

}  // namespace ergodic
