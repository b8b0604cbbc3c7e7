#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "lib/ising/gpu_tasks.h"

namespace ergodic::ising {

/// The most threads of a block that sweeps a lattice by itself.
inline constexpr int kMostBlockThreads = 640;

/// Spins on a device that runs tasks in the order given, in the background. A team's leader drives it.
/// Device supplies:
///   allocate(bytes)                                zeroed memory, as a std::shared_ptr<void>
///   copy(to, from, bytes), clear(to, bytes)        either way; a copy is done when it returns
///   launch(scene, batches, task)                   all items of a task
///   launch_blocks(scene, batches, threads, task)   one block per batch
///   finish(), and for tasks add(total, count) and block_barrier()
template <class Device>
class DeviceSpins final : public Spins {
 public:
  explicit DeviceSpins(SpinsPlan plan)
      : plan_(std::move(plan)), geometry_(*plan_.geometry), batches_(i64(plan_.keys.size())), scene_{plan_.rule} {
    const Borders& borders = geometry_.borders;
    scene_.stencils = geometry_.stencils;
    scene_.noise_stencils = geometry_.noise_stencils;
    scene_.stages = borders.stages;
    scene_.strips = geometry_.storage.strips;
    scene_.chains_per_word = geometry_.layout.chains_per_word;
    scene_.buffer_words = geometry_.storage.size;
    scene_.buffers = allocate<u32>(batches_ * scene_.buffer_words);
    scene_.noise_words = borders.noise_words;
    scene_.noise = allocate<u32>(batches_ * scene_.noise_words);
    scene_.noise_strips = upload(borders.noise_strips);
    scene_.noise_strip_count = i64(borders.noise_strips.size());
    scene_.keys = upload(plan_.keys);
    scene_.copies = upload(borders.copies);
    scene_.pieces = upload(geometry_.sites.pieces);
    scene_.masks = {upload(geometry_.sites.masks[0]), upload(geometry_.sites.masks[1])};
    paints_ = allocate<Repaint>(batches_);
    tallies_ = allocate<Tally>(kTallySlots * chains());
    for (const FaceCopy& copy : borders.copies) largest_face_ = std::max(largest_face_, copy.count[0] * copy.count[1]);
  }

  void randomise(const Team& team) override {
    if (team.is_leader()) launch(RandomiseTask{scene_.strips, fair_odds()});
  }

  void repaint(const Team& team, std::span<const Repaint> by_batch) override {
    if (!team.is_leader()) return;
    Device::copy(paints_, by_batch.data(), by_batch.size_bytes());
    launch(RepaintTask{geometry_.storage.words, paints_});
  }

  void sweep(const Team& team, Range steps) override {
    if (team.is_leader()) with_constants(scene_.rule, Sweeps{*this, steps});
  }

  void count(const Team& team, i64 slot) override {
    if (!team.is_leader()) return;
    Crew<1, Rule::kHeatBath> crew{*this};  // which only copies
    for (int colour = 0; colour < 2; ++colour) {
      fill_ghosts(crew, scene_.stages, colour, false);
      if (plan_.is_split()) exchange_halos(colour, [] {});
    }
    const auto pieces = i64(geometry_.sites.pieces.size());
    Tally* tallies = tallies_ + slot * chains();
    if (scene_.rule.dimension == 1) launch(CountTask<1, Device>{pieces, tallies});
    if (scene_.rule.dimension == 2) launch(CountTask<2, Device>{pieces, tallies});
    if (scene_.rule.dimension == 3) launch(CountTask<3, Device>{pieces, tallies});
  }

  void take_tallies(i64 slots, std::vector<Tally>& tallies) override {
    tallies.resize(slots * chains());
    Device::copy(tallies.data(), tallies_, tallies.size() * sizeof(Tally));
    Device::clear(tallies_, tallies.size() * sizeof(Tally));
  }

  void finish() override { Device::finish(); }

  void read(i64 batch, i64 first, std::span<u32> words) const override {
    Device::copy(words.data(), scene_.buffer(batch) + first, words.size_bytes());
  }

  void write(i64 batch, i64 first, std::span<const u32> words) override {
    Device::copy(scene_.buffer(batch) + first, words.data(), words.size_bytes());
  }

 private:
  /// The stages of `sweep_once`, one launch each.
  template <int kDimension, Rule::Kind kKind>
  struct Crew {
    DeviceSpins& spins;

    void draw_leaves(i64 step, int colour) { spins.launch(LeavesTask{spins.scene_.noise_strip_count, step, colour}); }
    void copy(Range copies, bool with_leaves) { spins.launch(CopyTask{copies, with_leaves, spins.largest_face_}); }

    void update(i64 step, int colour) {
      spins.plan_.update_around_halos(
          [&](Range strips) {
            spins.launch(UpdateTask<kDimension, kKind>{strips, step, colour});
          },
          [&](const auto& meanwhile) { spins.exchange_halos(colour, meanwhile); });
    }
  };

  struct Sweeps {
    DeviceSpins& spins;
    Range steps;

    template <int kDimension, Rule::Kind kKind>
    void operator()() const {
      const i64 streams = spins.scene_.strips.size() * kStripLanes;
      // A block has one multiprocessor, so a few large blocks would leave most of a card idle.
      const i64 most_streams = spins.batches_ >= 64 ? kMostBlockThreads : 256;
      if (streams <= most_streams && !spins.plan_.is_split()) {
        return Device::launch_blocks(spins.scene_, spins.batches_, int(round_up(streams, 32)),
                                     SweepsTask<kDimension, kKind, Device>{steps});
      }
      Crew<kDimension, kKind> crew{spins};
      for (i64 step = steps.first; step < steps.last; ++step) sweep_once(crew, spins.scene_.stages, step);
    }
  };

  i64 chains() const { return batches_ * scene_.chains_per_word; }

  template <class Value>
  Value* allocate(i64 count) {
    return static_cast<Value*>(memory_.emplace_back(Device::allocate(std::max<i64>(count, 1) * sizeof(Value))).get());
  }

  template <class Value>
  const Value* upload(const std::vector<Value>& values) {
    auto* copy = allocate<Value>(i64(values.size()));
    if (!values.empty()) Device::copy(copy, values.data(), values.size() * sizeof(Value));
    return copy;
  }

  template <class Task>
  void launch(const Task& task) {
    if (task.items() > 0) Device::launch(scene_, batches_, task);
  }

  /// Through the host, so that any MPI will do.
  template <class Work>
  void exchange_halos(int colour, const Work& meanwhile) {
    const auto& sends = geometry_.borders.sends[colour];
    const auto& receives = geometry_.borders.receives[colour];
    staged_.resize(batches_ * (sends.size() + receives.size()));
    const auto each = [&](const std::vector<Halo>& halos, size_t first, const auto& visit) {
      for (i64 batch = 0; batch < batches_; ++batch) {
        for (const Halo& halo : halos) {
          staged_[first].resize(halo.words.size());
          visit(batch, halo, std::span(staged_[first++]));
        }
      }
    };
    Group& ranks = *plan_.sharers;
    each(receives, 0, [&](i64 /*batch*/, const Halo& halo, std::span<u32> words) {
      ranks.post_receive(halo.rank, halo.tag, std::as_writable_bytes(words));
    });
    each(sends, batches_ * receives.size(), [&](i64 batch, const Halo& halo, std::span<u32> words) {
      read(batch, halo.words.first, words);
      ranks.post_send(halo.rank, halo.tag, std::as_bytes(words));
    });
    meanwhile();
    ranks.wait();
    each(receives, 0,
         [&](i64 batch, const Halo& halo, std::span<u32> words) { write(batch, halo.words.first, words); });
  }

  SpinsPlan plan_;
  const Geometry& geometry_;
  i64 batches_;
  Scene scene_;
  i64 largest_face_ = 0;
  std::vector<std::shared_ptr<void>> memory_;
  Repaint* paints_ = nullptr;
  Tally* tallies_ = nullptr;
  std::vector<std::vector<u32>> staged_;
};

}  // namespace ergodic::ising
