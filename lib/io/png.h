#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "lib/core/integers.h"

namespace ergodic {

struct GreyImage {
  i64 width = 0;
  i64 height = 0;
  std::vector<std::uint8_t> pixels = std::vector<std::uint8_t>(size_t(width * height));
};

/// The images in rows of `columns`, with grey between them.
GreyImage tile(std::span<const GreyImage> images, i64 columns);

std::string to_png(const GreyImage& image);

}  // namespace ergodic
