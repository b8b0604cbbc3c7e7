#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "lib/ising/cpu_kernel.h"
#include "lib/ising/spins.h"

namespace ergodic::ising {
namespace {

/// Zeroed words on cache lines of their own. Large ones get their pages from the thread that first writes them.
class Words {
 public:
  explicit Words(i64 count) : memory_(std::calloc(count + 2 * kPad, sizeof(u32)), std::free) {
    if (!memory_) throw std::bad_alloc();
    void* first = memory_.get();
    size_t room = (count + kPad) * sizeof(u32);
    words_ = static_cast<u32*>(std::align(kPad * sizeof(u32), count * sizeof(u32), first, room));
  }

  u32* data() const { return words_; }

 private:
  static constexpr size_t kPad = 32;
  std::unique_ptr<void, decltype(&std::free)> memory_;
  u32* words_;
};

class CpuSpins final : public Spins {
 public:
  explicit CpuSpins(SpinsPlan plan)
      : plan_(std::move(plan)),
        geometry_(*plan_.geometry),
        keys_(plan_.keys.front()),
        buffer_(geometry_.storage.size),
        noise_(geometry_.borders.noise_words),
        tallies_(kTallySlots * geometry_.layout.chains_per_word) {}

  void randomise(const Team& team) override {
    const Odds fair = fair_odds();
    const Range strips = team.share(geometry_.storage.strips);
    for (const Stencil& stencil : geometry_.stencils) {
      for (i64 strip = strips.first; strip < strips.last; ++strip) {
        randomise_strip(buffer_.data(), stencil, fair, keys_.start, 0, strip);
      }
    }
    team.barrier();
  }

  void repaint(const Team& team, std::span<const Repaint> by_batch) override {
    const Repaint paint = by_batch.front();
    const Range words = team.share(geometry_.storage.words);
    for (int colour = 0; colour < 2; ++colour) {
      for (u32& word : std::span(buffer_.data() + (geometry_.storage.origin[colour] + words.first), words.size())) {
        paint.apply(colour, word);
      }
    }
    team.barrier();
  }

  void sweep(const Team& team, Range steps) override {
    Crew crew{*this, team};
    for (i64 step = steps.first; step < steps.last; ++step) sweep_once(crew, geometry_.borders.stages, step);
  }

  void count(const Team& team, i64 slot) override {
    Crew crew{*this, team};
    for (int colour = 0; colour < 2; ++colour) {
      fill_ghosts(crew, geometry_.borders.stages, colour, false);
      if (plan_.is_split()) exchange_halos(team, colour, [] {});
    }
    const Range pieces = team.share({0, i64(geometry_.sites.pieces.size())});
    const int chains = geometry_.layout.chains_per_word;
    const auto totals = std::span(tallies_).subspan(slot * chains, chains);
    if (team.size() == 1) return count_pieces(buffer_.data(), geometry_, pieces, totals.data());
    std::array<Tally, 32> mine{};
    count_pieces(buffer_.data(), geometry_, pieces, mine.data());
    for (size_t chain = 0; chain < totals.size(); ++chain) {
      std::atomic_ref(totals[chain].unequal_bonds) += mine[chain].unequal_bonds;
      std::atomic_ref(totals[chain].up_spins) += mine[chain].up_spins;
    }
    team.barrier();
  }

  void take_tallies(i64 slots, std::vector<Tally>& tallies) override {
    tallies.assign(tallies_.begin(), tallies_.begin() + slots * geometry_.layout.chains_per_word);
    std::ranges::fill(tallies_, Tally{});
  }

  void read(i64 /*batch*/, i64 first, std::span<u32> words) const override {
    std::copy_n(buffer_.data() + first, words.size(), words.begin());
  }

  void write(i64 /*batch*/, i64 first, std::span<const u32> words) override {
    std::ranges::copy(words, buffer_.data() + first);
  }

 private:
  /// The stages of `sweep_once`, for one thread of a team.
  struct Crew {
    void draw_leaves(i64 step, int colour) const {
      const Geometry& geometry = spins.geometry_;
      if (geometry.layout.periodic) return;
      const Range some = team.share({0, i64(geometry.borders.noise_strips.size())});
      for (i64 i = some.first; i < some.last; ++i) {
        randomise_strip(spins.noise_.data(), geometry.noise_stencils[colour], spins.plan_.rule.leaf,
                        spins.keys_.boundary, step, geometry.borders.noise_strips[i]);
      }
      team.barrier();
    }

    void copy(Range copies, bool with_leaves) const {
      if (copies.empty()) return;
      copy_faces(spins.buffer_.data(), with_leaves ? spins.noise_.data() : nullptr,
                 std::span(spins.geometry_.borders.copies).subspan(copies.first, copies.size()), team);
      team.barrier();
    }

    void update(i64 step, int colour) const {
      const auto update_share = [&](Range strips) {
        update_strips(spins.buffer_.data(), spins.geometry_.stencils[colour], spins.plan_.rule, spins.keys_.step, step,
                      team.share(strips));
      };
      spins.plan_.update_around_halos(update_share,
                                      [&](const auto& meanwhile) { spins.exchange_halos(team, colour, meanwhile); });
      team.barrier();
    }

    CpuSpins& spins;
    const Team& team;
  };

  template <class Work>
  void exchange_halos(const Team& team, int colour, const Work& meanwhile) {
    const auto bytes = [&](const Halo& halo) {
      return std::as_writable_bytes(std::span(buffer_.data() + halo.words.first, halo.words.size()));
    };
    Group& ranks = *plan_.sharers;
    if (team.is_leader()) {
      for (const Halo& halo : geometry_.borders.receives[colour]) ranks.post_receive(halo.rank, halo.tag, bytes(halo));
      for (const Halo& halo : geometry_.borders.sends[colour]) ranks.post_send(halo.rank, halo.tag, bytes(halo));
    }
    meanwhile();
    if (team.is_leader()) ranks.wait();
    team.barrier();
  }

  SpinsPlan plan_;
  const Geometry& geometry_;
  BatchKeys keys_;
  Words buffer_;
  Words noise_;
  std::vector<Tally> tallies_;
};

}  // namespace

std::unique_ptr<Spins> make_cpu_spins(SpinsPlan plan) { return std::make_unique<CpuSpins>(std::move(plan)); }

}  // namespace ergodic::ising
