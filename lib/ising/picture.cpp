#include "lib/ising/picture.h"

#include <algorithm>
#include <cmath>

namespace ergodic::ising {

Picture::Picture(const Lattice& lattice, std::span<i64> canvas)
    : canvas_(canvas),
      is_wrapped_(lattice.dimension() == 1),
      across_(is_wrapped_ ? std::min(lattice.sides[0], std::max<i64>(1024, std::lround(std::sqrt(lattice.sides[0]))))
                          : lattice.sides[0]),
      down_(is_wrapped_ ? ceil_div(lattice.sides[0], across_) : lattice.sides[1]),
      scale_(ceil_div(std::max(across_, down_), std::lround(std::sqrt(canvas.size())))),
      width_(ceil_div(across_, scale_)) {}

GreyImage Picture::image() const {
  GreyImage image{width_, ceil_div(down_, scale_)};
  for (i64 y = 0; y < image.height; ++y) {
    for (i64 x = 0; x < width_; ++x) {
      const i64 sites = std::min(scale_, across_ - x * scale_) * std::min(scale_, down_ - y * scale_);
      image.pixels[y * width_ + x] = std::uint8_t(255 * canvas_[y * width_ + x] / sites);
    }
  }
  return image;
}

}  // namespace ergodic::ising
