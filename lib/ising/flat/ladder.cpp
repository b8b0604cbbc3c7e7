#include "lib/ising/flat/ladder.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "lib/ising/defaults.h"
#include "lib/ising/observer.h"
#include "lib/ising/picture.h"
#include "lib/random/random.h"
#include "lib/run/plain_chain.h"

namespace ergodic::ising {
namespace {

/// So that Wolff's update knows its clusters even without a warm-up.
constexpr i64 kPilotSteps = 8;

/// What all ranks know of a replica. It passes between them as a sum to which the others add zeros.
struct Standing {
  enum Heading : i64 { kNowhere, kUp, kDown };

  i64 rung = 0;
  Heading heading = kNowhere;
  WolffMemory memory{};
};

struct Report {
  Standing standing;
  Tally tally;
  double structure = 0;
  WolffWork work;
};

i64 replica_bytes(const Lattice& lattice) { return i64(sizeof(Standing)) + 8 * Grid::words_for(lattice); }

Workspace& workspace_of_thread(const Grid& grid) {
  thread_local Workspace workspace;
  workspace.fit(grid);
  return workspace;
}

class LadderChain final : public PlainChain {
 public:
  LadderChain(const Ladder& ladder, const Grid& grid, i64 chain, Group& sharers)
      : PlainChain(bytes_held(ladder, chain, sharers)),
        rungs_(ladder.rungs),
        grid_(grid),
        chain_(chain),
        sharers_(sharers),
        held_(replicas_held(ladder, sharers)),
        spins_(held_.size(), Bits(grid.words)),
        reports_(rungs_.size()),
        swap_key_(rungs_[0].seed.key(chain, Purpose::kSwap)) {
    for (const Ladder::Rung& rung : rungs_) {
      observers_.emplace_back(rung.system, rung.seed, Range{chain, chain + 1}, ladder.measures);
      keys_.push_back(rung.seed.key(chain, Purpose::kStep));
    }
  }

  void start(const Team& team) override {
    with_replicas(team, [&](i64 replica, const Team& mates, Workspace& workspace) {
      const Ladder::Rung& rung = rungs_[replica];
      const Start start = start_of(rung.system, chain_);
      Bits& spins = spins_of(replica);
      Turn turn{grid_, spins, rung.seed.key(chain_, Purpose::kStart), 0, mates, workspace};
      if (!mates.is_leader()) return;
      reports_[replica].standing.rung = replica;
      for (i64 chunk = 0; chunk < grid_.chunks().last; ++chunk)
        turn.draw(nullptr, 0, chunk, &spins[chunk * Grid::kChunkWords]);
      for (i64 w = 0; w < grid_.words; ++w) {
        const u64 ordered = (start.is_up[0] ? ~grid_.odd[w] : 0) | (start.is_up[1] ? grid_.odd[w] : 0);
        spins[w] = (start.is_random ? spins[w] : ordered) & grid_.all[w];
      }
      for (; turn.step < kPilotSteps && rung.dynamics.cluster == Cluster::kWolff; ++turn.step) {
        wolff(rung.bonding, turn, reports_[replica].standing.memory, true);
      }
    });
  }

  void sample(const Stretch& stretch, const Team& team, const DrawBlock& draws) override {
    const auto advance = [&](Range steps) {
      with_replicas(team, [&](i64 replica, const Team& mates, Workspace& workspace) {
        for (i64 step = steps.first; step < steps.last; ++step) {
          update(reports_[replica], {grid_, spins_of(replica), keys_[replica], step, mates, workspace},
                 stretch.is_warmup);
        }
      });
    };
    stretch.walk(advance, [&](i64 draw) {
      with_replicas(team, [&](i64 replica, const Team& mates, Workspace& /*workspace*/) { measure(replica, mates); });
      if (team.is_leader()) {
        exchange_reports();
        for (i64 replica = 0; replica < std::ssize(rungs_); ++replica) record(replica, stretch, draws, draw);
        if (rungs_.size() > 1) swap_rungs(stretch, draws, draw);
        for (Report& report : reports_) report.tally = {};
      }
      team.barrier();
    });
    if (!team.is_leader()) return;
    exchange_reports();
    for (Report& report : reports_) count_work(report, draws, stretch.is_warmup);
  }

  void sketch(i64 rung, std::span<i64> canvas) override {
    for (i64 replica = held_.first; replica < held_.last; ++replica) {
      if (reports_[replica].standing.rung != rung) continue;
      Picture picture(rungs_[0].system.lattice, canvas);
      std::array<i64, 3> at{};
      for (i64 site = 0; site < grid_.sites; ++site) {
        if (spins_of(replica).at(site)) picture.add_up_spin(at);
        for (size_t a = 0; a < grid_.axes.size() && ++at[grid_.order[a]] == grid_.axes[a].side; ++a)
          at[grid_.order[a]] = 0;
      }
    }
  }

 private:
  static Range replicas_held(const Ladder& ladder, const Group& sharers) {
    return Range{0, std::ssize(ladder.rungs)}.part(sharers.rank(), sharers.size());
  }

  static Range bytes_held(const Ladder& ladder, i64 chain, const Group& sharers) {
    const Range held = replicas_held(ladder, sharers);
    const i64 first = chain * std::ssize(ladder.rungs);
    const i64 size = replica_bytes(ladder.rungs[0].system.lattice);
    return {(first + held.first) * size, (first + held.last) * size};
  }

  std::vector<std::span<std::byte>> parts() override {
    std::vector<std::span<std::byte>> parts;
    for (i64 replica = held_.first; replica < held_.last; ++replica) {
      parts.push_back(bytes_of(reports_[replica].standing));
      parts.push_back(std::as_writable_bytes(std::span(spins_of(replica).data(), grid_.words)));
    }
    return parts;
  }

  Bits& spins_of(i64 replica) { return spins_[replica - held_.first]; }

  /// Threads share the replicas or, if there is only one, its lattice.
  template <class Work>
  void with_replicas(const Team& team, const Work& work) {
    if (rungs_.size() > 1 || team.size() == 1) {
      const Range mine = team.share(held_);
      for (i64 replica = mine.first; replica < mine.last; ++replica) work(replica, Team(), workspace_of_thread(grid_));
    } else {
      if (team.is_leader()) shared_workspace_ = &workspace_of_thread(grid_);
      team.barrier();
      work(0, team, *shared_workspace_);
    }
    team.barrier();
  }

  void update(Report& report, const Turn& turn, bool is_warmup) const {
    const Ladder::Rung& rung = rungs_[report.standing.rung];
    sweep_locally(rung.rule, turn, rung.dynamics.sweeps);
    if (rung.dynamics.cluster == Cluster::kSwendsenWang) swendsen_wang(rung.bonding, turn);
    if (rung.dynamics.cluster != Cluster::kWolff) return;
    if (turn.team.is_leader()) {
      const WolffWork work = wolff(rung.bonding, turn, report.standing.memory, is_warmup);
      report.work = {report.work.sites + work.sites, report.work.clusters + work.clusters};
    }
    turn.team.barrier();
  }

  void measure(i64 replica, const Team& mates) {
    Report& report = reports_[replica];
    const Tally tally = grid_.tally(spins_of(replica), grid_.words_of(mates.share(grid_.chunks())));
    std::atomic_ref(report.tally.unequal_bonds) += tally.unequal_bonds;
    std::atomic_ref(report.tally.up_spins) += tally.up_spins;
    if (!mates.is_leader() || !observers_[0].wants_layers()) return;
    std::vector<i64> layers(grid_.axes.back().side);
    grid_.count_layers(spins_of(replica), layers);
    report.structure = observers_[0].structure_factor(layers);
  }

  void exchange_reports() {
    if (sharers_.size() == 1) return;
    for (i64 replica = 0; replica < std::ssize(reports_); ++replica) {
      if (!held_.contains(replica)) reports_[replica] = {};
    }
    std::vector<i64> words(reports_.size() * sizeof(Report) / sizeof(i64));
    std::memcpy(words.data(), reports_.data(), sizeof(i64) * words.size());
    sharers_.sum(words);
    std::memcpy(static_cast<void*>(reports_.data()), words.data(), sizeof(i64) * words.size());
  }

  static void count_work(Report& report, const DrawBlock& draws, bool is_warmup) {
    const auto tallies = draws.rung(report.standing.rung).tallies(0);
    const WolffWork work = std::exchange(report.work, {});
    if (tallies.empty() || is_warmup) return;
    tallies[Ladder::kClusters] += double(work.clusters);
    tallies[Ladder::kClusterSites] += double(work.sites);
  }

  void record(i64 replica, const Stretch& stretch, const DrawBlock& draws, i64 draw) {
    Report& report = reports_[replica];
    const Observer& observer = observers_[report.standing.rung];
    const DrawBlock block = draws.rung(report.standing.rung);
    count_work(report, draws, stretch.is_warmup);
    if (observer.wants_layers()) block.series(0, kStructureFactor)[draw] = report.structure;
    if (!observer.record(0, stretch.step_of(draw), report.tally, block, draw) || !observer.flips_spins()) return;
    for (i64 w = 0; w < grid_.words && held_.contains(replica); ++w) spins_of(replica)[w] ^= grid_.all[w];
  }

  /// Even and odd pairs take turns, so that a replica keeps its direction until a swap fails (Okabe et al. 2001; Syed
  /// et al. 2022).
  void swap_rungs(const Stretch& stretch, const DrawBlock& draws, i64 draw) {
    std::vector<Standing*> on(rungs_.size());
    for (Report& report : reports_) on[report.standing.rung] = &report.standing;
    const auto energy_on = [&](size_t rung) {
      return draws.rung(i64(rung)).series(0, kEnergy)[draw] * double(grid_.sites);
    };
    const auto count = [&](size_t rung, Ladder::Tallied what) {
      draws.rung(i64(rung)).tallies(0)[what] += double(!stretch.is_warmup);
    };
    Random random(swap_key_, stretch.step_of(draw));
    for (size_t low = stretch.step_of(draw) / stretch.thin % 2; low + 1 < on.size(); low += 2) {
      count(low, Ladder::kSwapsTried);
      const double gain =
          (rungs_[low].system.beta - rungs_[low + 1].system.beta) * (energy_on(low) - energy_on(low + 1));
      if (!random.accepts(gain)) continue;
      count(low, Ladder::kSwapsAccepted);
      std::swap(on[low]->rung, on[low + 1]->rung);
      std::swap(on[low]->memory, on[low + 1]->memory);
      std::swap(on[low], on[low + 1]);
    }
    if (std::exchange(on.front()->heading, Standing::kUp) == Standing::kDown) count(0, Ladder::kRoundTrips);
    if (on.back()->heading == Standing::kUp) on.back()->heading = Standing::kDown;
  }

  const std::vector<Ladder::Rung>& rungs_;
  const Grid& grid_;
  i64 chain_;
  Group& sharers_;
  Range held_;
  std::vector<Bits> spins_;
  std::vector<Report> reports_;      // by replica
  std::vector<Observer> observers_;  // by rung
  std::vector<Key> keys_;            // by replica
  Key swap_key_;
  Workspace* shared_workspace_ = nullptr;
};

}  // namespace

Json Ladder::tallies() {
  return {{"swaps_tried", 1}, {"swaps_accepted", 1}, {"round_trips", 1}, {"clusters", 1}, {"cluster_sites", 1}};
}

Division Ladder::division() const {
  const Lattice& lattice = rungs[0].system.lattice;
  const auto count = std::ssize(rungs);
  Division division{.state_bytes = count * replica_bytes(lattice), .step_time = 0, .most_ranks = count, .rungs = count};
  division.memory_bytes = double(division.state_bytes + 500 * count);
  division.scratch_bytes = double(lattice.sites()) * (rungs[0].dynamics.cluster == Cluster::kNone ? 2 : 7);
  for (const Rung& rung : rungs) division.step_time += 300 + flat_step_time(lattice, rung.dynamics);
  const i64 per_lattice =
      rungs[0].dynamics.cluster == Cluster::kWolff ? 1 : Grid::words_for(lattice) / (2 * Grid::kChunkWords);
  division.most_threads = count > 1 ? count : per_lattice;
  return division;
}

std::unique_ptr<Chains> make_ladder_chain(const Ladder& ladder, const Grid& grid, i64 chain, Group& sharers) {
  return std::make_unique<LadderChain>(ladder, grid, chain, sharers);
}

}  // namespace ergodic::ising
