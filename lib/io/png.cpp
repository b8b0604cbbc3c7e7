#include "lib/io/png.h"

#include <png.h>

#include <algorithm>

#include "lib/core/error.h"

namespace ergodic {

GreyImage tile(std::span<const GreyImage> images, i64 columns) {
  constexpr i64 kGap = 4;
  const i64 across = std::ranges::max(images, {}, &GreyImage::width).width + kGap;
  const i64 down = std::ranges::max(images, {}, &GreyImage::height).height + kGap;
  GreyImage sheet{columns * across - kGap, ceil_div(std::ssize(images), columns) * down - kGap};
  std::ranges::fill(sheet.pixels, 128);
  for (i64 i = 0; i < std::ssize(images); ++i) {
    const GreyImage& image = images[i];
    for (i64 y = 0; y < image.height; ++y) {
      std::copy_n(&image.pixels[y * image.width], image.width,
                  &sheet.pixels[(i / columns * down + y) * sheet.width + i % columns * across]);
    }
  }
  return sheet;
}

void write_png(const std::filesystem::path& path, const GreyImage& image) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = u32(image.width);
  png.height = u32(image.height);
  png.format = PNG_FORMAT_GRAY;
  if (png_image_write_to_file(&png, path.c_str(), 0, image.pixels.data(), 0, nullptr) == 0) {
    fail("cannot write '{}': {}", path.string(), png.message);
  }
}

}  // namespace ergodic
