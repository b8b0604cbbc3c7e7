#include "lib/run/runner.h"

#include <algorithm>
#include <utility>

#include "lib/core/stopwatch.h"
#include "lib/io/memory_store.h"
#include "lib/parallel/resources.h"
#include "lib/run/ensemble.h"
#include "lib/run/progress_line.h"
#include "lib/run/schedule.h"
#include "lib/run/signals.h"

// A run is a series of rounds. Rank 0 sizes each by the clock, which cannot change a draw; all ranks take their
// steps; rank 0 stores the draws. Signals are heeded, and commits made, between rounds.
namespace ergodic {
namespace {

/// Well within the second that mpirun leaves between SIGTERM and SIGKILL.
constexpr double kRoundSeconds = 0.25;

enum Verdict { kGoOn, kCommit, kFinished, kOutOfTime, kOutOfMemory };

/// What draws that go to no file need, if every chain has so many.
double bytes_in_memory(const Setup& setup, i64 draws) {
  const auto series = double(setup.info.variables.size() * setup.info.points());
  return setup.plan.output ? 0
                           : double(setup.info.chains) * double(std::min(draws, setup.info.most_kept)) *
                                 (8 * series + kAnalysisBytesPerDraw);
}

i64 certain_draws(const Plan& plan) { return plan.target || plan.max_time ? 0 : plan.draw_limit(); }

class Runner {
 public:
  Runner(World& world, Setup& setup, const WarmupRule& warmup, const StopRule* stop)
      : world_(world),
        setup_(setup),
        ensemble_(world, setup.points, setup.info, setup.threads, bytes_in_memory(setup, certain_draws(setup.plan))),
        writer_(setup.writer.get()),
        commit_seconds_(double(ensemble_.state_bytes()) / 2e8) {
    const auto committed = writer_ != nullptr ? writer_->progress : std::vector<Progress>();
    world_.on_root([&] { open_store(warmup, stop); });
    if (setup.has_state) {
      ensemble_.load([&](i64 offset, std::span<std::byte> bytes) { writer_->read_state(offset, bytes); });
      ensemble_.load_tallies(world_.is_root() ? store_->tallies : std::span<const double>());
      world_.on_root([&] {
        writer_->read_state(ensemble_.state_bytes(), schedule_->memory());
        schedule_->review();
      });
      // The file shows new limits at once.
      if (world_.max(i64(world_.is_root() && store_->progress != committed)) != 0) commit();
    } else {
      ensemble_.start();
      world_.on_root([&] { schedule_->review(); });
      has_advanced_ = world_.max(i64(world_.is_root() && schedule_->is_finished())) != 0;  // so that the file says so
    }
  }

  Outcome run() {
    ProgressLine line(setup_.model.work_unit());
    for (;;) {
      const auto signal = int(world_.max(caught_signal()));
      Verdict verdict = world_.is_root() ? judge() : kGoOn;
      world_.broadcast(std::as_writable_bytes(std::span(&verdict, 1)));
      if (setup_.plan.output && has_advanced_ && (verdict != kGoOn || signal != 0)) {
        commit();
        line.count_commit(commit_seconds_);
      }
      if (verdict > kCommit || signal != 0) {
        if (world_.is_root()) line.finish();
        return conclude(verdict, signal);
      }
      do_round(line);
      has_advanced_ = true;
    }
  }

 private:
  Verdict judge() const {
    if (schedule_->is_finished()) return kFinished;
    if (seconds_left() <= 0 && has_advanced_) return kOutOfTime;  // so that repeating a command always gets on
    const i64 draws = std::ranges::max(store_->progress, {}, &Progress::draws).draws;
    if (certain_draws(setup_.plan) == 0 && bytes_in_memory(setup_, draws) > 0.8 * usable_memory()) return kOutOfMemory;
    return since_commit_.seconds() >= commit_interval() ? kCommit : kGoOn;
  }

  Outcome conclude(Verdict verdict, int signal) {
    if (verdict == kFinished && setup_.plan.output) world_.on_root([&] { writer_->trim(); });
    setup_.model.conclude(world_, [&](size_t point, size_t size) { return ensemble_.sketch(point, size); });
    if (verdict == kFinished) return {std::move(store_), "", false};
    if (signal != 0) return {std::move(store_), signal_name(signal), true};
    return {std::move(store_), verdict == kOutOfTime ? "--max-time" : "a lack of memory for more draws", false};
  }

  void open_store(const WarmupRule& warmup, const StopRule* stop) {
    const RunInfo& info = setup_.info;
    if (writer_ != nullptr) {
      const i64 memory = i64(info.points()) * warmup.memory_size(info.chains, i64(info.variables.size()));
      writer_->begin(info, setup_.progress, ensemble_.state_bytes() + 8 * memory);
      store_ = std::move(setup_.writer);
    } else {
      store_ = std::make_unique<MemoryStore>(info, setup_.progress);
    }
    std::vector<Schedule::Pace> paces;
    for (size_t point = 0; point < info.points(); ++point) {
      const Division division = setup_.points[point]->division();
      paces.push_back({setup_.thin(point),
                       division.step_time * double(ceil_div(info.chains, division.chains_per_batch)),
                       setup_.points[point]->least_warmup(), division.rungs});
    }
    schedule_.emplace(*store_, std::move(paces), warmup, stop);
  }

  double seconds_left() const { return setup_.plan.max_time.value_or(1e300) - since_start_.seconds(); }

  double commit_interval() const { return setup_.plan.checkpoint_every.value_or(std::max(5.0, 100 * commit_seconds_)); }

  void commit() {
    const Stopwatch stopwatch;
    ensemble_.save([&](i64 offset, std::span<const std::byte> bytes) { writer_->write_state(offset, bytes); });
    world_.on_root([&] {
      writer_->write_state(ensemble_.state_bytes(), schedule_->memory());
      writer_->commit();
    });
    commit_seconds_ = stopwatch.seconds();
    since_commit_ = {};
  }

  std::vector<Stretch> share_stretches() const {
    std::vector<Stretch> stretches(setup_.points.size());
    if (world_.is_root()) {
      const double seconds = std::max(1e-3, std::min({kRoundSeconds, seconds_left(), commit_interval()}));
      stretches = schedule_->next(std::min(speed_ * seconds, 8 * largest_round_));
    }
    world_.broadcast(std::as_writable_bytes(std::span(stretches)));
    return stretches;
  }

  void do_round(ProgressLine& line) {
    const Stopwatch stopwatch;
    const auto stretches = share_stretches();
    double seconds = 0;
    ensemble_.sample(stretches, [&](size_t point, const DrawBlock& block) {
      if (point == 0) seconds = stopwatch.seconds();  // before storing and deciding, whose cost comes in bursts
      schedule_->record(point, stretches[point], block);
    });
    if (!world_.is_root()) return;
    const double work = schedule_->time_of(stretches);
    speed_ = work / std::max(seconds, 1e-6);
    largest_round_ = std::max(largest_round_, work);
    double updates = 0;
    for (size_t point = 0; point < stretches.size(); ++point) {
      updates += setup_.points[point]->updates_per_step() * double(stretches[point].steps.size());
    }
    const bool end_is_known = !setup_.plan.target;
    line.advance(*store_, updates * double(setup_.info.chains), work,
                 end_is_known ? std::optional(schedule_->time_left()) : std::nullopt);
  }

  Stopwatch since_start_;
  World& world_;
  Setup& setup_;
  Ensemble ensemble_;
  bool has_advanced_ = false;

  // These serve rank 0 alone.
  RunWriter* writer_;
  std::unique_ptr<RunStore> store_;
  std::optional<Schedule> schedule_;
  double speed_ = 1e9;  // Division::step_time per second
  double largest_round_ = 1e5;
  double commit_seconds_;
  Stopwatch since_commit_;
};

}  // namespace

Outcome run(World& world, Setup setup, const WarmupRule& warmup, const StopRule* stop) {
  return Runner(world, setup, warmup, stop).run();
}

}  // namespace ergodic
