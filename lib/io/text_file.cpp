#include "lib/io/text_file.h"

#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "lib/core/error.h"

namespace ergodic {
namespace {

void unify_line_ends(std::string& text) {
  size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (size_t i = kept; i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

}  // namespace

TextFile read_text(const std::filesystem::path& path) {
  TextFile file{path == "-" ? "standard input" : path.string(), ""};
  std::ifstream stream(path == "-" ? "/dev/stdin" : path, std::ios::binary);
  if (!stream) refuse("cannot read '{}': {}", file.name, strerror(errno));
  if (is_directory(path)) refuse("cannot read '{}': it is a directory", file.name);
  if (is_regular_file(path)) file.text.reserve(file_size(path));
  for (std::string piece(1 << 16, '\0'); stream;) {
    const std::string_view got(piece.data(), stream.read(piece.data(), std::ssize(piece)).gcount());
    if (got.find('\0') != std::string::npos) refuse("'{}' is not UTF-8 text; save it as that", file.name);
    file.text += got;
  }
  if (stream.bad()) refuse("cannot read '{}': {}", file.name, strerror(errno));
  if (file.text.starts_with("\xEF\xBB\xBF")) file.text.erase(0, 3);
  unify_line_ends(file.text);
  return file;
}

void write_text(const std::filesystem::path& path, std::string_view text) {
  std::ofstream stream(path, std::ios::binary);
  if (!stream) refuse("cannot write '{}': {}", path.string(), strerror(errno));
  if (!stream.write(text.data(), std::ssize(text)).flush())
    fail("cannot write '{}': {}", path.string(), strerror(errno));
}

std::string digest_of(std::string_view bytes) {
  const auto* data = reinterpret_cast<const Bytef*>(bytes.data());
  return fmt::format("{:08x}{:08x}", crc32_z(0, data, bytes.size()), adler32_z(1, data, bytes.size()));
}

}  // namespace ergodic
