#include "lib/table/table_chains.h"

#include <utility>

#include "lib/run/plain_chain.h"
#include "lib/table/direct.h"
#include "lib/table/tallies.h"

namespace ergodic::table {
namespace {

class DirectChain final : public Chains {
 public:
  explicit DirectChain(const DirectSampler& sampler) : sampler_(sampler) {}

  void start(const Team& /*team*/) override {}

  void sample(const Stretch& stretch, const Team& /*team*/, const DrawBlock& draws) override {
    const Tallies<double> tallies{draws.tallies(0)};
    const double threshold = sampler_.statistic.threshold();
    for (i64 table = stretch.steps.first; table < stretch.steps.last;) {
      const i64 batch = table / i64{kLanes};
      if (std::exchange(batch_, batch) != batch) sampler_.draw(batch, sums_);
      const auto some =
          std::span(sums_).subspan(table % kLanes, std::min<i64>(kLanes - table % kLanes, stretch.steps.last - table));
      tallies.extreme() += double(std::ranges::count_if(some, [&](double sum) { return sum >= threshold; }));
      tallies.last_is_extreme() = double(some.back() >= threshold);
      for (size_t i = 0; i < some.size() && stretch.keeps_draws; ++i) {
        draws.series(0, 0)[table - stretch.steps.first + i] = sampler_.statistic.value_of(some[i]);
      }
      table += i64(some.size());
    }
  }

  std::vector<Range> state() const override { return {}; }
  void save(i64 /*offset*/, std::span<std::byte> /*bytes*/) override {}
  void load(i64 /*offset*/, std::span<const std::byte> /*bytes*/) override {}

 private:
  DirectSampler sampler_;
  i64 batch_ = -1;  // the one in `sums_`
  LaneSums sums_{};
};

/// Its state is the counts, then the number of draws after warm-up, then its generator.
class PivotChain final : public PlainChain {
 public:
  PivotChain(const Fiber& fiber, const Statistic& statistic, const Pivots& pivots, const Seed& seed, i64 chain,
             std::optional<i64> serial_length)
      : PlainChain(chain, pivot_state_bytes(fiber)),
        fiber_(fiber),
        statistic_(statistic),
        pivots_(pivots),
        random_(seed.key(chain, Purpose::kStep), 0),
        counts_(fiber.cells.size()) {
    if (serial_length)
      restart_ = i64(Random(seed.key(chain, Purpose::kStart), 0).uniform() * double(*serial_length + 1));
  }

  void start(const Team& /*team*/) override { std::ranges::transform(fiber_.cells, counts_.begin(), &Cell::count); }

  void sample(const Stretch& stretch, const Team& team, const DrawBlock& draws) override {
    const Tallies<double> tallies{draws.tallies(0)};
    const auto advance = [&](Range steps) {
      if (steps.first == restart_ * stretch.thin) start(team);
      i64 moves = 0;
      for (i64 step = steps.first; step < steps.last; ++step) moves += i64(pivots_.step(counts_, random_, loop_));
      if (!stretch.is_warmup) tallies.moves() += double(moves);
    };
    stretch.walk(advance, [&](i64 draw) {
      const double sum = statistic_.sum_for(counts_);
      if (stretch.keeps_draws) draws.series(0, 0)[draw] = statistic_.value_of(sum);
      if (stretch.is_warmup) return;
      const bool is_extreme = sum >= statistic_.threshold();
      tallies.extreme() += tallies.last_is_extreme() = double(is_extreme);
      tallies.add_to_batches(tables_++, is_extreme, sum);
    });
  }

 private:
  std::vector<std::span<std::byte>> parts() override {
    return {std::as_writable_bytes(std::span(counts_)), bytes_of(tables_), bytes_of(random_)};
  }

  const Fiber& fiber_;
  const Statistic& statistic_;
  const Pivots& pivots_;
  Random random_;
  std::vector<i64> counts_;
  i64 tables_ = 0;
  i64 restart_ = -1;
  std::vector<u32> loop_;
};

}  // namespace

std::unique_ptr<Chains> make_direct_chain(const Fiber& fiber, const Statistic& statistic, const Seed& seed, i64 chain) {
  return std::make_unique<DirectChain>(
      DirectSampler{fiber, statistic, seed.key(chain, Purpose::kStep), seed.key(chain, Purpose::kRare)});
}

std::unique_ptr<Chains> make_pivot_chain(const Fiber& fiber, const Statistic& statistic, const Pivots& pivots,
                                         const Seed& seed, i64 chain, std::optional<i64> serial_length) {
  return std::make_unique<PivotChain>(fiber, statistic, pivots, seed, chain, serial_length);
}

i64 pivot_state_bytes(const Fiber& fiber) { return i64(sizeof(i64) * (fiber.cells.size() + 1) + sizeof(Random)); }

std::vector<double> draw_statistics(const Table& table, const std::string& statistic_name, i64 count) {
  const Fiber fiber(table);
  Statistic statistic(fiber, Statistic::kind_of(statistic_name));
  statistic.tabulate();
  const Pivots pivots(fiber);
  const auto chain = fiber.is_complete() ? make_direct_chain(fiber, statistic, {}, 0)
                                         : make_pivot_chain(fiber, statistic, pivots, {}, 0, std::nullopt);
  const i64 thin = fiber.is_complete() ? 1 : std::ssize(fiber.cells);
  const i64 warmup = count / 8;
  std::vector<double> values(warmup + count);
  std::array<double, Tallies<double>::kMost> tallies{};
  chain->start({});
  chain->sample({{0, thin * std::ssize(values)}, thin}, {},
                {values.data(), 1, 1, std::ssize(values), tallies.data(), tallies.size()});
  return {values.begin() + warmup, values.end()};
}

}  // namespace ergodic::table
