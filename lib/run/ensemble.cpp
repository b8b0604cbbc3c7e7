#include "lib/run/ensemble.h"

#include <array>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/parallel/resources.h"

namespace ergodic {

Ensemble::Ensemble(World& world, const std::vector<std::unique_ptr<Point>>& points, const RunInfo& run, int threads,
                   double reserved_bytes)
    : world_(world),
      chains_(run.chains),
      variables_(i64(run.variables.size())),
      tallies_per_chain_(run.tallies_per_chain()),
      threads_(threads),
      held_(points.size(), {0, world.is_root() ? chains_ : 0}) {
  std::vector<Workload> workloads;
  for (const auto& point : points) {
    const Division& division = divisions_.emplace_back(point->division());
    workloads.push_back({division.rungs > 0 ? ceil_div(chains_, division.chains_per_batch) : 0, division.most_ranks,
                         division.step_time});
  }
  shares_ = assign(workloads, world.size());
  check_memory(reserved_bytes);
  for (size_t point = 0; point < points.size(); ++point) {
    state_offsets_.push_back(state_bytes() + round_up(workloads[point].batches * divisions_[point].state_bytes, 8));
  }

  for (const Share& share : shares_) {
    if (!holds(share)) continue;
    world.subgroup(share.ranks);  // now, while no rank can have failed
    if (!world.is_root())
      std::fill_n(&held_[share.point], divisions_[share.point].rungs, chains_of(share.point, share.batches));
  }
  world.together([&] {
    for (const Range chains : held_)
      tally_offsets_.push_back(tally_offsets_.back() + chains.size() * tallies_per_chain_);
    tallies_.resize(tally_offsets_.back());
    for (const Share& share : shares_) {
      if (!holds(share)) continue;
      const Division& division = divisions_[share.point];
      const i64 batches = division.joins_batches ? share.batches.size() : 1;
      const Job job{.cost = division.step_time * double(batches),
                    .most_threads = int(std::clamp<i64>(division.most_threads / share.ranks.size(), 1, threads)),
                    .needs_main_thread = share.ranks.size() > 1 || division.joins_batches};
      for (i64 batch = share.batches.first; batch < share.batches.last; batch += batches) {
        const Range some = chains_of(share.point, {batch, batch + batches});
        units_.push_back({share.point, some, job, points[share.point]->make_chains(some, world.subgroup(share.ranks))});
      }
    }
  });
}

Range Ensemble::chains_of(size_t point, Range batches) const {
  const i64 per_batch = divisions_[point].chains_per_batch;
  return {batches.first * per_batch, std::min(batches.last * per_batch, chains_)};
}

DrawBlock Ensemble::part_of(const DrawBlock& held, size_t point, Range chains) const {
  return held.of_chains({chains.first - held_[point].first, chains.last - held_[point].first});
}

void Ensemble::check_memory(double reserved_bytes) const {
  double for_chains = 0;
  double for_scratch = 0;
  for (const Share& share : shares_) {
    if (!holds(share)) continue;
    const Division& division = divisions_[share.point];
    for_scratch = std::max(
        for_scratch, division.scratch_bytes * double(std::min<i64>(threads_, share.batches.size() * division.rungs)));
    for_chains += division.memory_bytes * double(share.batches.size()) / double(share.ranks.size());
  }
  const std::array mine = {for_chains + for_scratch, world_.is_root() ? reserved_bytes : 0};
  std::array on_host = {i64(mine[0] / 1024), i64(mine[1] / 1024)};
  world_.host().sum(on_host);
  const auto check = [](double chains, double draws, double available) {
    if (chains > available) {
      refuse(
          "the chains need {} of memory on one host, which has {}; use a smaller size, fewer --chains or more "
          "hosts",
          format_bytes(chains), format_bytes(available));
    }
    if (chains + draws > available) {
      refuse(
          "the chains and their draws need {} of memory, but there is {}; use --output, or fewer --draws and a "
          "larger --thin",
          format_bytes(chains + draws), format_bytes(available));
    }
  };
  world_.together([&] {
    check(1024 * double(on_host[0]), 1024 * double(on_host[1]), host_memory());
    check(mine[0], mine[1], process_memory());
  });
}

void Ensemble::run(const std::function<void(Unit&, const Team&)>& work) {
  std::vector<Job> jobs;
  for (Unit& unit : units_) {
    if (unit.job.cost == 0) continue;
    jobs.push_back(unit.job);
    jobs.back().work = [&](const Team& team) { work(unit, team); };
  }
  world_.together([&] { run_jobs(std::move(jobs), threads_); });
}

void Ensemble::start() {
  run([](Unit& unit, const Team& team) { unit.state->start(team); });
}

void Ensemble::sample(const std::vector<Stretch>& stretches, const Keep& keep) {
  std::vector<DrawBlock> blocks;
  size_t values = 0;
  for (size_t point = 0; point < held_.size(); ++point) {
    const i64 length = stretches[point].keeps_draws ? stretches[point].draws() : 0;
    blocks.push_back({nullptr, held_[point].size(), variables_, length, tallies_.data() + tally_offsets_[point],
                      tallies_per_chain_});
    values += blocks.back().all().size();
  }
  buffer_.resize(std::max(buffer_.size(), values));
  double* next = buffer_.data();
  for (DrawBlock& block : blocks) {
    block.values = next;
    next += block.all().size();
  }

  for (Unit& unit : units_)
    unit.job.cost = divisions_[unit.point].step_time * double(stretches[unit.point].steps.size());
  run([&](Unit& unit, const Team& team) {
    unit.state->sample(stretches[unit.point], team, part_of(blocks[unit.point], unit.point, unit.chains));
  });

  for (const Share& share : shares_) {
    const auto leader = int(share.ranks.first);
    if (leader == 0 || !(world_.is_root() || world_.rank() == leader) || stretches[share.point].steps.empty()) continue;
    gather(share, part_of(blocks[share.point], share.point, chains_of(share.point, share.batches)));
  }
  world_.on_root([&] {
    for (size_t point = 0; point < blocks.size(); ++point) keep(point, blocks[point]);
  });
}

void Ensemble::gather(const Share& share, const DrawBlock& part) const {
  for (i64 rung = 0; rung < divisions_[share.point].rungs; ++rung) {
    for (const auto values : {part.rung(rung).all(), part.rung(rung).all_tallies()}) {
      const auto bytes = std::as_writable_bytes(values);
      world_.is_root() ? world_.receive(int(share.ranks.first), bytes) : world_.send(0, bytes);
    }
  }
}

std::vector<i64> Ensemble::sketch(size_t point, size_t size) const {
  std::vector<i64> canvas(size);
  world_.together([&] {
    for (const Unit& unit : units_) {
      const i64 rung = i64(point) - i64(unit.point);
      if (unit.chains.first == 0 && Range{0, divisions_[unit.point].rungs}.contains(rung))
        unit.state->sketch(rung, canvas);
    }
  });
  world_.sum(canvas);
  return canvas;
}

std::vector<HeldState> Ensemble::held_states() const {
  std::vector<HeldState> states;
  states.reserve(units_.size());
  for (const Unit& unit : units_) states.push_back({unit.state.get(), state_offsets_[unit.point]});
  return states;
}

void Ensemble::load_tallies(std::span<const double> all) {
  std::vector<double> of_point(chains_ * tallies_per_chain_);
  for (size_t point = 0; point < held_.size() && !of_point.empty(); ++point) {
    if (world_.is_root()) std::ranges::copy(all.subspan(point * of_point.size(), of_point.size()), of_point.begin());
    world_.broadcast(std::as_writable_bytes(std::span(of_point)));
    std::copy_n(&of_point[held_[point].first * tallies_per_chain_], held_[point].size() * tallies_per_chain_,
                tallies_.begin() + tally_offsets_[point]);
  }
}

}  // namespace ergodic
