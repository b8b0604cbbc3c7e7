#include "lib/io/digest.h"

#include <fmt/format.h>
#include <zlib.h>

namespace ergodic {

std::string digest_of_bytes(std::span<const std::byte> bytes) {
  const auto* data = reinterpret_cast<const Bytef*>(bytes.data());
  return fmt::format("{:08x}{:08x}", crc32_z(0, data, bytes.size()), adler32_z(1, data, bytes.size()));
}

}  // namespace ergodic
