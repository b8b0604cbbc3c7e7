#include "lib/run/schedule.h"

#include <algorithm>
#include <boost/range/irange.hpp>
#include <cmath>
#include <utility>

namespace ergodic {

Schedule::Schedule(RunStore& store, std::vector<Pace> paces, const WarmupRule& warmup, const StopRule* stop)
    : store_(store),
      paces_(std::move(paces)),
      warmup_(warmup),
      stop_(stop),
      memory_(paces_.size() * warmup.memory_size(store.info.chains, i64(store.info.variables.size()))) {}

std::span<double> Schedule::memory_of(size_t point) {
  const size_t size = memory_.size() / paces_.size();
  return std::span(memory_).subspan(point * size, size);
}

Range Schedule::ladder_of(size_t point) const {
  while (paces_[point].rungs == 0) --point;
  return {i64(point), i64(point) + paces_[point].rungs};
}

bool Schedule::is_done(size_t point) const {
  const Progress& progress = store_.progress[point];
  const bool at_check =
      stop_ != nullptr && progress.draws > 0 && stop_->next_check(progress.draws - 1) == progress.draws;
  return progress.draws >= progress.target_draws || (at_check && stop_->is_met(store_, point));
}

void Schedule::review(Range ladder) {
  const auto points = boost::irange(ladder.first, ladder.last);
  const bool is_finished = std::all_of(points.begin(), points.end(), [&](i64 point) { return is_done(point); });
  for (const i64 point : points) store_.progress[point].finished = i64(is_finished);
}

void Schedule::review() {
  for (size_t point = 0; point < paces_.size(); point += paces_[point].rungs) review(ladder_of(point));
}

bool Schedule::is_finished() const {
  return std::ranges::all_of(store_.progress, [](const Progress& point) { return point.finished != 0; });
}

i64 Schedule::next_decision(size_t point) const {
  const Progress& progress = store_.progress[point];
  const i64 thin = paces_[point].thin;
  if (progress.finished != 0) return progress.step;
  if (progress.warmup == Progress::kUndecided) return thin * warmup_.next_check(progress.step / thin);
  if (progress.step < progress.warmup) return progress.warmup;
  const i64 check = stop_ != nullptr ? stop_->next_check(progress.draws) : progress.target_draws;
  const i64 last_kept = progress.draws < store_.info.most_kept ? store_.info.most_kept : progress.target_draws;
  return progress.warmup + thin * std::min({check, last_kept, progress.target_draws});
}

std::vector<Stretch> Schedule::next(double time) const {
  double draw_time = 0;
  double series = 0;
  for (size_t point = 0; point < paces_.size(); ++point) {
    if (store_.progress[point].finished != 0) continue;
    draw_time += paces_[point].step_time * double(paces_[point].thin);
    if (keeps_draws(point)) series += double(store_.info.chains) * double(store_.info.variables.size());
  }
  // The draws in flight are bounded, but many chains get enough each to be written at a fair speed.
  const double most_values = std::clamp(512 * series, 0x1p18, 0x1p23);
  const double draws = std::min(time / draw_time, series > 0 ? std::max(1.0, most_values / series) : 1e15);

  std::vector<Stretch> stretches;
  for (size_t point = 0; point < paces_.size(); ++point) {
    const Progress& progress = store_.progress[point];
    const i64 thin = paces_[point].thin;
    const i64 steps =
        std::min(i64(std::min(std::ceil(draws * double(thin)), 1e18)), next_decision(point) - progress.step);
    stretches.push_back({{progress.step, progress.step + steps},
                         thin,
                         std::max<i64>(progress.warmup, 0) % thin,
                         progress.warmup == Progress::kUndecided || progress.step < progress.warmup,
                         keeps_draws(point)});
  }
  return stretches;
}

void Schedule::record(size_t point, const Stretch& stretch, const DrawBlock& block) {
  Progress& progress = store_.progress[point];
  progress.step = stretch.steps.last;
  const auto tallies = block.all_tallies();
  std::ranges::copy(tallies, store_.tallies.begin() + i64(point * tallies.size()));
  if (stretch.draws() == 0) return;
  const Range ladder = ladder_of(point);
  const bool ends_ladder = i64(point) + 1 == ladder.last;
  if (progress.warmup == Progress::kUndecided) {
    const i64 first = stretch.steps.first / stretch.thin;
    const i64 last = first + block.length;
    warmup_.observe(memory_of(point), first, block);
    const auto rungs = boost::irange(ladder.first, ladder.last);
    const auto is_over = [&](i64 rung) { return warmup_.is_over(memory_of(rung), last, block.variables); };
    const bool may_end =
        ends_ladder && last == warmup_.next_check(first) && progress.step >= paces_[point].least_warmup;
    if (!may_end || !std::all_of(rungs.begin(), rungs.end(), is_over)) return;
    for (const i64 rung : rungs) store_.progress[rung].warmup = progress.step;
  } else if (!stretch.is_warmup) {
    if (stretch.keeps_draws) store_.append(point, block);
    progress.draws += stretch.draws();
    if (ends_ladder) review(ladder);
  }
}

double Schedule::time_of(const std::vector<Stretch>& stretches) const {
  double time = 0;
  for (size_t point = 0; point < paces_.size(); ++point) {
    time += paces_[point].step_time * double(stretches[point].steps.size());
  }
  return time;
}

double Schedule::time_left() const {
  double time = 0;
  for (size_t point = 0; point < paces_.size(); ++point) {
    const Progress& progress = store_.progress[point];
    if (progress.finished != 0) continue;
    const i64 warmup = progress.warmup == Progress::kUndecided ? next_decision(point) : progress.warmup;
    time += paces_[point].step_time * double(warmup + paces_[point].thin * progress.target_draws - progress.step);
  }
  return time;
}

}  // namespace ergodic
