#include "lib/markov/simulation.h"

#include <algorithm>
#include <numeric>

#include "lib/core/error.h"
#include "lib/core/large_vector.h"
#include "lib/io/digest.h"
#include "lib/random/bulk.h"
#include "lib/random/random.h"
#include "lib/run/plain_chain.h"

namespace ergodic::markov {
namespace {

using Tables = Simulation::Tables;

constexpr size_t kMostWatched = 32;
constexpr size_t kWatchedOfMany = 8;

/// Chains step side by side, so that their loads from memory overlap.
constexpr i64 kSideBySide = 4;

/// Random words come for so many steps at a time.
constexpr i64 kChunkSteps = 512;

/// Vose (1991). Small entries are only copied, never subtracted from, so they keep their digits.
void add_slots(const Matrix& matrix, size_t row, std::span<Tables::Slot> slots,
               std::vector<std::pair<double, u32>>& shares) {
  shares.resize(slots.size());
  size_t small = 0;
  size_t large = shares.size();
  matrix.for_row(row, [&](u32 to, double value) {
    const double share = value * double(slots.size());
    shares[share < 1 ? small : large - 1] = {share, to};
    small += size_t(share < 1);
    large -= size_t(share >= 1);
  });
  for (size_t i = 0; i < shares.size(); ++i) {
    large = std::max(large, i + 1);
    const auto [share, state] = shares[i];
    const bool is_whole = share >= 1 || large == shares.size();
    slots[i] = {is_whole ? 0 : to_probability(share), {state, is_whole ? state : shares[large].second}};
    if (!is_whole && (shares[large].first -= 1 - share) < 1) ++large;
  }
}

struct Walker {
  u64 state = 0;
  double cost = 0;  ///< since the last draw, as are the visits
  std::array<u64, kMostWatched + 1> visits{};
};

class Walkers final : public PlainChain {
 public:
  Walkers(const Tables& tables, const Seed& seed, Range chains)
      : PlainChain(Range{chains.first * i64{sizeof(Walker)}, (chains.first + kSideBySide) * i64{sizeof(Walker)}}),
        tables_(tables),
        seed_(seed),
        chains_(chains) {
    for (i64 i = 0; i < chains.size(); ++i) keys_.at(i) = seed.key(chains.first + i, Purpose::kStep);
  }

  void start(const Team& /*team*/) override {
    for (i64 i = 0; i < chains_.size(); ++i) {
      const double u = Random(seed_.key(chains_.first + i, Purpose::kStart), 0).uniform() * tables_.start.back();
      walkers_.at(i).state = std::ranges::lower_bound(tables_.start, u) - tables_.start.begin();
    }
  }

  void sample(const Stretch& stretch, const Team& /*team*/, const DrawBlock& draws) override {
    const auto advance = [&](Range steps) {
      for (i64 step = steps.first; step < steps.last;) {
        if (const i64 chunk = step / kChunkSteps; std::exchange(chunk_, chunk) != chunk) {
          for (i64 i = 0; i < chains_.size(); ++i) fill_random(keys_.at(i), chunk, 0, words_.at(i));
        }
        const Range some{step % kChunkSteps, std::min(kChunkSteps, step % kChunkSteps + steps.last - step)};
        tables_.costs.empty() ? take_steps<false>(some) : take_steps<true>(some);
        step += some.size();
      }
    };
    stretch.walk(advance, [&](i64 draw) {
      for (i64 i = 0; i < chains_.size(); ++i) {
        Walker& walker = walkers_.at(i);
        // The first draw after a warm-up may span more steps, or fewer.
        const auto steps =
            double(std::accumulate(walker.visits.begin(), walker.visits.begin() + tables_.watched + 1, u64{0}));
        for (u32 counter = 0; counter < tables_.watched; ++counter)
          draws.series(i, counter)[draw] = double(walker.visits.at(counter)) / steps;
        if (!tables_.costs.empty()) draws.series(i, tables_.watched)[draw] = walker.cost / steps;
        walker = {walker.state};
      }
    });
  }

 private:
  std::vector<std::span<std::byte>> parts() override { return {bytes_of(walkers_)}; }

  template <bool kHasCosts>
  void take_steps(Range steps) {
    if (chains_.size() == kSideBySide) return take_steps<kHasCosts, kSideBySide>(0, steps);
    for (i64 i = 0; i < chains_.size(); ++i) take_steps<kHasCosts, 1>(i, steps);
  }

  template <bool kHasCosts, size_t kCount>
  void take_steps(size_t first, Range steps) {
    const Tables::Row* rows = tables_.rows.data();
    const Tables::Slot* slots = tables_.slots.data();
    std::array<u64, kCount> states{};
    for (size_t i = 0; i < kCount; ++i) states[i] = walkers_[first + i].state;
    for (i64 step = steps.first; step < steps.last; ++step) {
      ERGODIC_UNROLL
      for (size_t i = 0; i < kCount; ++i) {
        const Tables::Row row = rows[states[i]];
        ++walkers_[first + i].visits[row.counter];
        if (kHasCosts) walkers_[first + i].cost += tables_.costs[states[i]];
        const u64 word = u64{words_[first + i][2 * step + 1]} << 32 | words_[first + i][2 * step];
        __extension__ const auto product = static_cast<unsigned __int128>(word) * row.slots;
        const Tables::Slot& slot = slots[row.first_slot + u64(product >> 64)];
        states[i] = slot.states[size_t(u64(product) >= slot.threshold)];
      }
    }
    for (size_t i = 0; i < kCount; ++i) walkers_[first + i].state = states[i];
  }

  const Tables& tables_;
  Seed seed_;
  Range chains_;
  std::array<Key, kSideBySide> keys_{};
  std::array<Walker, kSideBySide> walkers_{};
  i64 chunk_ = -1;  // the one in `words_`
  std::array<std::array<u32, 2 * kChunkSteps>, kSideBySide> words_{};
};

class SimulationPoint final : public Point {
 public:
  SimulationPoint(const Tables& tables, Json parameters, Json exact, const Seed& seed)
      : tables_(tables), parameters_(std::move(parameters)), exact_(std::move(exact)), seed_(seed) {}

  Json parameters() const override { return parameters_; }
  Json choices() const override { return {{"exact", exact_}}; }
  i64 default_thin() const override { return i64(std::clamp<size_t>(tables_.rows.size(), 250, 2000)); }
  double updates_per_step() const override { return 1; }

  Division division() const override {
    return {.chains_per_batch = kSideBySide,
            .state_bytes = kSideBySide * sizeof(Walker),
            .memory_bytes = sizeof(Walkers),
            .step_time = 20};
  }

  std::unique_ptr<Chains> make_chains(Range chains, Group& /*sharers*/) override {
    return std::make_unique<Walkers>(tables_, seed_, chains);
  }

 private:
  const Tables& tables_;
  Json parameters_;
  Json exact_;
  Seed seed_;
};

std::vector<u32> states_to_watch(const std::vector<double>& limit, std::vector<u32> targets) {
  std::vector<u32> states(limit.size());
  std::iota(states.begin(), states.end(), 0);
  std::erase_if(states, [&](u32 state) { return limit[state] == 0; });
  if (states.size() + targets.size() > kMostWatched) {
    const size_t kept = std::min(kWatchedOfMany, states.size());
    std::ranges::partial_sort(states, states.begin() + i64(kept), {},
                              [&](u32 state) { return std::pair(-limit[state], state); });
    states.resize(kept);
    targets.resize(std::min(targets.size(), kMostWatched - kept));
  }
  states.insert(states.end(), targets.begin(), targets.end());
  std::ranges::sort(states);
  states.erase(std::unique(states.begin(), states.end()), states.end());
  return states;
}

}  // namespace

Simulation::Simulation(const Chain& chain, std::vector<double> start, const std::vector<double>& limit,
                       std::optional<std::vector<double>> costs, const std::vector<u32>& targets) {
  const Matrix& matrix = chain.matrix;
  if (matrix.targets.size() > ~0U) refuse("--simulate takes at most {} transitions", ~0U);
  const auto watched = states_to_watch(limit, targets);
  tables_.watched = u32(watched.size());
  tables_.slots = large_vector<Tables::Slot>(matrix.targets.size());
  std::vector<std::pair<double, u32>> shares;
  for (size_t state = 0; state < chain.size(); ++state) {
    const auto& row = tables_.rows.emplace_back(
        Tables::Row{u32(matrix.starts[state]), u32(matrix.starts[state + 1] - matrix.starts[state]), tables_.watched});
    add_slots(matrix, state, std::span(tables_.slots).subspan(row.first_slot, row.slots), shares);
  }
  for (const u32 state : watched) {
    std::string name = fmt::format("share[{}]", chain.name(state));
    std::ranges::replace(name, '/', '|');  // which would make a group in the run file
    if (exact_.contains(name)) name += std::to_string(state + 1);
    tables_.rows[state].counter = u32(variables_.size());
    exact_[variables_.emplace_back(name)] = limit[state];
  }
  if (costs)
    exact_[variables_.emplace_back("cost")] = std::inner_product(limit.begin(), limit.end(), costs->begin(), 0.0);
  tables_.costs = std::move(costs).value_or(std::vector<double>());
  std::partial_sum(start.begin(), start.end(), start.begin());
  tables_.start = std::move(start);
  digest_ = digest_of(digest_of(tables_.rows) + digest_of(tables_.slots) + digest_of(tables_.start) +
                      digest_of(tables_.costs) + dumped(variables_));
}

std::unique_ptr<Point> Simulation::make_point(const PointContext& context) const {
  return std::make_unique<SimulationPoint>(tables_, Json{{"states", tables_.rows.size()}, {"input", digest_}}, exact_,
                                           context.seed);
}

}  // namespace ergodic::markov
