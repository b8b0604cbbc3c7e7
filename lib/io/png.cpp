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

std::string to_png(const GreyImage& image) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = u32(image.width);
  png.height = u32(image.height);
  png.format = PNG_FORMAT_GRAY;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0)
    fail("cannot make the picture: {}", png.message);
  return bytes.erase(size);
}

}  // namespace ergodic
