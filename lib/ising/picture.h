#pragma once

#include <array>
#include <span>

#include "lib/io/png.h"
#include "lib/ising/system.h"

namespace ergodic::ising {

/// Counts the up spins in the pixels of a picture. The first side runs across and the second down; of a box it shows
/// the first layer, and a chain is wrapped into lines.
class Picture {
 public:
  /// The canvas has room for a square of the longest side allowed.
  Picture(const Lattice& lattice, std::span<i64> canvas);

  /// `at` is in the order of the lattice's sides.
  void add_up_spin(const std::array<i64, 3>& at) {
    if (at[2] != 0) return;
    const i64 y = is_wrapped_ ? at[0] / across_ : at[1];
    ++canvas_[y / scale_ * width_ + (is_wrapped_ ? at[0] % across_ : at[0]) / scale_];
  }

  /// Up is white.
  GreyImage image() const;

 private:
  std::span<i64> canvas_;
  bool is_wrapped_;
  i64 across_;
  i64 down_;
  i64 scale_;
  i64 width_;
};

}  // namespace ergodic::ising
