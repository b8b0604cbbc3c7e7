#include "lib/ising/checkerboard.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "lib/ising/defaults.h"
#include "lib/ising/packed_reading.h"

namespace ergodic::ising {
namespace {

constexpr i64 kWordBytes = sizeof(u32);

Repaint start_of_batch(const System& system, const Layout& layout, i64 batch) {
  Repaint paint{.keep = 0};
  for (int chain = 0; chain < layout.chains_per_word; ++chain) {
    const Start start = start_of(system, batch * layout.chains_per_word + chain);
    const u32 bits = layout.chain_bits(1U << chain);
    if (start.is_random) paint.keep |= bits;
    for (int colour = 0; colour < 2; ++colour) paint.flip[colour] |= start.is_up[colour] ? bits : 0;
  }
  return paint;
}

}  // namespace

CheckerboardChains::CheckerboardChains(const System& system, Update update, std::shared_ptr<const Geometry> geometry,
                                       const Seed& seed, Range chains, Group& sharers, const MakeSpins& make_spins,
                                       Measures measures)
    : lattice_(system.lattice),
      geometry_(std::move(geometry)),
      layout_(geometry_->layout),
      batches_{chains.first / layout_.chains_per_word, ceil_div(chains.last, layout_.chains_per_word)},
      colour_words_(layout_.words(layout_.all_layers()).size()),
      sharers_(sharers),
      observer_(system, seed, chains, measures),
      flips_(batches_.size()) {
  SpinsPlan plan{geometry_, Rule(system, update), {}, &sharers};
  for (i64 batch = batches_.first; batch < batches_.last; ++batch) {
    const auto key = [&](Purpose purpose) { return seed.key(batch * layout_.chains_per_word, purpose); };
    plan.keys.push_back({key(Purpose::kStart), key(Purpose::kStep), key(Purpose::kBoundary)});
    starts_.push_back(start_of_batch(system, layout_, batch));
  }
  spins_ = make_spins(std::move(plan));
}

Division CheckerboardChains::division(const Layout& layout) {
  const Storage storage(layout, layout.all_layers());
  return {.chains_per_batch = layout.chains_per_word,
          .state_bytes = 2 * kWordBytes * storage.words.size(),
          .memory_bytes = double(kWordBytes * storage.size + 4000),
          .step_time = 200 + 3 * double(storage.words.size()),
          .most_ranks = layout.most_parts(),
          .most_threads = storage.strips.size() / 4};
}

void CheckerboardChains::start(const Team& team) {
  if (std::ranges::any_of(starts_, &Repaint::keep)) spins_->randomise(team);
  spins_->repaint(team, starts_);
}

void CheckerboardChains::sample(const Stretch& stretch, const Team& team, const DrawBlock& draws) {
  Range taken;  // the draws whose tallies wait to be recorded
  const auto take_tallies = [&](i64 end) {
    taken = {taken.last, end};
    if (team.is_leader()) {
      spins_->take_tallies(taken.size(), tallies_);
      sharers_.sum({reinterpret_cast<i64*>(tallies_.data()), 2 * tallies_.size()});
    }
    team.barrier();
  };
  const auto record_taken = [&] {
    record(stretch, taken, team.share({0, batches_.size()}), draws);
    taken.first = taken.last;
    team.barrier();
  };

  const auto count_and_flip = [&](i64 draw) {
    spins_->count(team, 0);
    take_tallies(draw + 1);
    record_taken();
    if (std::ranges::any_of(flips_, [](const Repaint& paint) { return paint.flip[0] != 0; }))
      spins_->repaint(team, flips_);
  };
  // No spin waits for these tallies, so they are recorded late, while a device is busy with the next sweeps.
  const auto count_ahead = [&](i64 draw) {
    const i64 slot = draw % Spins::kTallySlots;
    spins_->count(team, slot);
    if (slot + 1 < Spins::kTallySlots && draw + 1 < draws.length) return;
    record_taken();
    take_tallies(draw + 1);
  };
  stretch.walk([&](Range steps) { spins_->sweep(team, steps); },
               [&](i64 draw) {
                 if (observer_.wants_layers()) {
                   if (team.is_leader()) record_structure(draws, draw);
                   team.barrier();
                 }
                 observer_.flips_spins() ? count_and_flip(draw) : count_ahead(draw);
               });
  record_taken();
  if (team.is_leader()) spins_->finish();
}

void CheckerboardChains::record(const Stretch& stretch, Range taken, Range batches, const DrawBlock& draws) {
  if (taken.empty()) return;
  const int per_word = layout_.chains_per_word;
  const i64 first_step = stretch.step_of(taken.first);
  for (i64 batch = batches.first; batch < batches.last; ++batch) {
    u32 flipped = 0;
    for (i64 chain = batch * per_word; chain < std::min((batch + 1) * per_word, draws.chains); ++chain) {
      bool flips = false;
      for (i64 i = 0; i < taken.size(); ++i) {
        const Tally tally = tallies_[i * batches_.size() * per_word + chain];
        flips = observer_.record(chain, first_step + i * stretch.thin, tally, draws, taken.first + i);
      }
      flipped |= u32(flips) << (chain - batch * per_word);
    }
    flips_[batch].flip.fill(layout_.chain_bits(flipped));
  }
}

void CheckerboardChains::record_structure(const DrawBlock& draws, i64 draw) const {
  const i64 per_batch = layout_.chains_per_word * observer_.layers();
  std::vector<i64> layers(batches_.size() * per_batch);
  for (i64 batch = 0; batch < batches_.size(); ++batch) {
    count_layers(*spins_, *geometry_, batch, std::span(layers).subspan(batch * per_batch, per_batch));
  }
  sharers_.sum(layers);
  for (i64 chain = 0; chain < draws.chains; ++chain) {
    draws.series(chain, kStructureFactor)[draw] =
        observer_.structure_factor(std::span(layers).subspan(chain * observer_.layers(), observer_.layers()));
  }
}

void CheckerboardChains::sketch(i64 /*rung*/, std::span<i64> canvas) {
  Picture picture(lattice_, canvas);
  draw_picture(*spins_, *geometry_, picture);
}

std::vector<Range> CheckerboardChains::state() const {
  const Range words = geometry_->storage.words;
  std::vector<Range> bytes;
  for (i64 half = 2 * batches_.first; half < 2 * batches_.last; ++half) {
    bytes.push_back(
        {kWordBytes * (half * colour_words_ + words.first), kWordBytes * (half * colour_words_ + words.last)});
  }
  return bytes;
}

CheckerboardChains::Place CheckerboardChains::place_of(i64 offset) const {
  const i64 half = offset / kWordBytes / colour_words_;
  return {half / 2 - batches_.first, int(half % 2), offset / kWordBytes % colour_words_};
}

void CheckerboardChains::save(i64 offset, std::span<std::byte> bytes) {
  const auto [batch, colour, word] = place_of(offset);
  std::vector<u32> words(bytes.size() / kWordBytes);
  spins_->read(batch, geometry_->storage.origin[colour] + word, words);
  geometry_->sites.keep_sites(colour, word, words);
  std::memcpy(bytes.data(), words.data(), bytes.size());
}

void CheckerboardChains::load(i64 offset, std::span<const std::byte> bytes) {
  const auto [batch, colour, word] = place_of(offset);
  std::vector<u32> words(bytes.size() / kWordBytes);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  spins_->write(batch, geometry_->storage.origin[colour] + word, words);
}

}  // namespace ergodic::ising
