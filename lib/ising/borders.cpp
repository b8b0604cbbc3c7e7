#include "lib/ising/borders.h"

#include <algorithm>
#include <set>

namespace ergodic::ising {
namespace {

/// A FaceCopy in terms of cells along one axis.
struct Move {
  i64 to = 0;
  i64 edge = 0;
  int edge_slabs_up = 0;
  u32 mask = ~0U;
  i64 inner = edge;
  int inner_slabs_up = 0;
};

class Builder {
 public:
  Builder(const Layout& layout, const Storage& storage, int part, int parts, Borders& borders)
      : layout_(layout), storage_(storage), part_(part), parts_(parts), borders_(borders) {}

  void build(int colour) {
    next_noise_ = 0;
    borders_.stages.padding[colour] = stage([&](int a) { add_padding(a, 1 - colour); }, {0, layout_.dimension});
    borders_.stages.ghosts[colour] = stage([&](int a) { add_ghosts(a, 1 - colour); }, {0, layout_.dimension});
    int odd_sides = 0;
    for (int a = 0; a < layout_.dimension; ++a) {
      if (!has_seam(a)) continue;
      auto& rest = borders_.stages.rest[odd_sides++];
      for (int end = 0; end < 2; ++end) {
        rest[end][colour] = stage([&](int /*a*/) { add_rest(a, end, colour); }, {a, a + 1});
      }
    }
    borders_.noise_words = std::max(borders_.noise_words, round_up(next_noise_, kStripLanes));
    borders_.noise_strips.assign(noise_strips_.begin(), noise_strips_.end());
    if (parts_ > 1) add_halos(colour);
  }

 private:
  template <class Add>
  Range stage(const Add& add, Range axes) {
    const auto first = i64(borders_.copies.size());
    for (i64 a = axes.first; a < axes.last; ++a) add(int(a));
    return {first, i64(borders_.copies.size())};
  }

  bool has_seam(int a) const { return layout_.periodic && layout_.axes[a].side % 2 == 1; }
  bool is_split(int a) const { return parts_ > 1 && a + 1 == layout_.dimension; }
  bool holds_end(int a, int end) const { return !is_split(a) || part_ == end * (parts_ - 1); }
  u32 first_slab(const Axis& axis) const { return layout_.slab_bits(axis, {0, 1}); }
  u32 last_slab(const Axis& axis) const { return layout_.slab_bits(axis, {axis.slabs - 1, axis.slabs}); }

  /// Where a split lattice keeps the old spins of an end layer, since their ghost is on another rank.
  i64 spare_layer(int end) const { return end == 0 ? -3 : layout_.slowest().cells + 2; }

  Move before_first_site(const Axis& axis) const {
    if (!layout_.periodic) return {-1, 0, 0, first_slab(axis), axis.cells - 1, 1};
    return {-1, axis.last_cell(), 1 - axis.slabs, first_slab(axis), axis.cells - 1, 1};
  }

  Move after_last_site(const Axis& axis) const {
    const i64 to = axis.last_cell() + 1;
    Move move{to, layout_.periodic ? 0 : axis.last_cell(), layout_.periodic ? axis.slabs - 1 : 0, last_slab(axis)};
    move.inner = to == axis.cells ? 0 : to;
    move.inner_slabs_up = to == axis.cells ? -1 : 0;
    return move;
  }

  void add_padding(int a, int colour) {
    const Axis& axis = layout_.axes[a];
    if (axis.last_cell() + 1 < axis.cells) add(a, after_last_site(axis), colour, !layout_.periodic, true);
  }

  void add_ghosts(int a, int colour) {
    const Axis& axis = layout_.axes[a];
    const bool leaves = !layout_.periodic;
    if (layout_.periodic && is_split(a)) {
      for (int end = 0; end < 2 && has_seam(a); ++end) {
        add(a, {spare_layer(end), end * axis.last_cell()}, colour, false, holds_end(a, end));
      }
      return;
    }
    add(a, before_first_site(axis), colour, leaves, holds_end(a, 0));
    if (axis.last_cell() + 1 == axis.cells) {
      add(a, after_last_site(axis), colour, leaves, holds_end(a, 1));
    } else {
      add(a, {axis.cells, 0, -1}, colour, false, true);
    }
  }

  void add_rest(int a, int end, int colour) {
    const Axis& axis = layout_.axes[a];
    Move move = end == 0 ? Move{0, axis.last_cell() + 1, 1 - axis.slabs, first_slab(axis)}
                         : Move{axis.last_cell(), -1, axis.slabs - 1, last_slab(axis)};
    if (is_split(a)) move.edge = spare_layer(end);
    move.inner = move.to;
    add(a, move, colour, false, holds_end(a, end));
  }

  /// Adds the copies that write the cells of one colour in a face. The noise of a face that is not `mine` is
  /// still set aside, so that addresses do not depend on the split.
  void add(int a, const Move& move, int colour, bool leaves, bool mine) {
    // The two axes of the face. Those past the lattice's dimension have one cell.
    const int u = a == 0 ? 1 : 0;
    const int v = a == 2 ? 1 : 2;
    const auto held = [&](int b) {
      return b + 1 == layout_.dimension ? storage_.layers : Range{0, layout_.axes[b].cells};
    };
    const auto& axes = layout_.axes;
    for (i64 v_parity = 0; v_parity < 2; ++v_parity) {
      const i64 u_parity = (colour + move.to + v_parity) & 1;
      const i64 corner = (held(u).first + u_parity) * axes[u].pitch + (held(v).first + v_parity) * axes[v].pitch;
      const auto index = [&](i64 cell) { return storage_.index(corner + cell * axes[a].pitch); };
      FaceCopy copy{.to = index(move.to),
                    .edge = index(move.edge),
                    .inner = index(move.mask == ~0U ? move.edge : move.inner),
                    .edge_rotation = move.edge_slabs_up * layout_.chains_per_word & 31,
                    .inner_rotation = move.inner_slabs_up * layout_.chains_per_word & 31,
                    .mask = move.mask,
                    .count = {(held(u).size() - u_parity + 1) / 2, (held(v).size() - v_parity + 1) / 2},
                    .stride = {axes[u].pitch, axes[v].pitch},
                    .noise_stride = (axes[u].cells - u_parity + 1) / 2};
      if (leaves) {
        copy.noise = next_noise_ + held(u).first / 2 + held(v).first / 2 * copy.noise_stride;
        next_noise_ += copy.noise_stride * ((axes[v].cells - v_parity + 1) / 2);
      }
      if (!mine || copy.count[0] == 0 || copy.count[1] == 0) continue;
      borders_.copies.push_back(copy);
      const i64 noise_end = copy.noise + (copy.count[1] - 1) * copy.noise_stride + copy.count[0];
      for (i64 strip = copy.noise / kStripWords; leaves && strip * kStripWords < noise_end; ++strip) {
        noise_strips_.insert(strip);
      }
    }
  }

  void add_halos(int colour) {
    i64 last_in_layer = 0;
    for (int a = 0; a + 1 < layout_.dimension; ++a)
      last_in_layer += (layout_.axes[a].cells - 1) * layout_.axes[a].pitch;
    // The words of `layer` that fill, or are, the ghosts in layer `ghost`.
    const auto words = [&](i64 layer, i64 ghost) {
      const i64 offset = (1 - colour + ghost) & 1;
      const i64 first = storage_.index(layer * layout_.slowest().pitch + offset);
      return Range{first, first + (last_in_layer - offset) / 2 + 1};
    };
    const auto [first, last] = storage_.layers;
    if (layout_.periodic || part_ > 0) {
      const int below = (part_ + parts_ - 1) % parts_;
      borders_.receives[colour].push_back({below, 0, words(first - 1, first - 1)});
      borders_.sends[colour].push_back({below, 1, words(first, part_ == 0 ? layout_.slowest().cells : first)});
    }
    if (layout_.periodic || part_ + 1 < parts_) {
      const int above = (part_ + 1) % parts_;
      borders_.receives[colour].push_back({above, 1, words(last, last)});
      borders_.sends[colour].push_back({above, 0, words(last - 1, above == 0 ? -1 : last - 1)});
    }
  }

  const Layout& layout_;
  const Storage& storage_;
  int part_;
  int parts_;
  Borders& borders_;
  i64 next_noise_ = 0;
  std::set<i64> noise_strips_;
};

}  // namespace

Storage::Storage(const Layout& layout, Range layers) : layers(layers), words(layout.words(layers)) {
  strips = {words.first / kStripWords, ceil_div(words.last, kStripWords)};
  // A stream must start at the start of its strip, and ends with a whole vector: margins take what spills over,
  // and hold the ghost and spare layers.
  const bool is_split = layers.size() < layout.slowest().cells;
  const i64 margin = round_up((is_split ? 4 : 1) * layout.slowest().pitch / 2 + 1, kStripLanes) + kStripLanes;
  const i64 first = strips.first * kStripWords - margin;
  const i64 per_colour = round_up(words.last, kStripLanes) + margin - first;
  origin = {-first, per_colour - first};
  size = 2 * per_colour;
}

Borders::Borders(const Layout& layout, const Storage& storage, int part, int parts) : inner_strips(storage.strips) {
  Builder builder(layout, storage, part, parts, *this);
  builder.build(0);
  builder.build(1);
  if (parts > 1) {
    const i64 layer = layout.slowest().pitch / 2 + 1;
    inner_strips.first = std::min(ceil_div(storage.words.first + layer, kStripWords), storage.strips.last);
    inner_strips.last = std::max((storage.words.last - layer - 1) / kStripWords, inner_strips.first);
  }
}

}  // namespace ergodic::ising
