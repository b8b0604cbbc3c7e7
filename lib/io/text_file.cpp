#include "lib/io/text_file.h"

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "lib/core/error.h"
#include "lib/core/large_vector.h"
#include "lib/core/text.h"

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

std::string name_of(const std::filesystem::path& path) { return path == "-" ? "standard input" : path.string(); }

std::string read_all(const std::filesystem::path& path, bool is_text) {
  std::ifstream stream(path == "-" ? "/dev/stdin" : path, std::ios::binary);
  if (!stream) refuse("cannot read '{}': {}", name_of(path), strerror(errno));
  if (is_directory(path)) refuse("cannot read '{}': it is a directory", name_of(path));
  std::string bytes;
  for (std::string piece(1 << 16, '\0'); stream;) {
    const std::string_view got(piece.data(), stream.read(piece.data(), std::ssize(piece)).gcount());
    if (is_text && got.find('\0') != std::string::npos)
      refuse("'{}' is not UTF-8 text; save it as that", name_of(path));
    if (bytes.empty() && is_regular_file(path)) {
      bytes.reserve(file_size(path));
      advise_huge_pages(bytes.data(), bytes.capacity());
    }
    bytes += got;
  }
  if (stream.bad()) refuse("cannot read '{}': {}", name_of(path), strerror(errno));
  return bytes;
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path) { return read_all(path, false); }

TextFile read_text(const std::filesystem::path& path) {
  TextFile file{name_of(path), read_all(path, true)};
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

std::string parse_output_path(std::string_view text) {
  const std::filesystem::path path = parse_path(text);
  if (path == "-") return path;
  std::error_code ignored;
  if (is_directory(path, ignored)) refuse("cannot write '{}': it is a directory", text);
  const auto checked = exists(path, ignored) ? path : absolute(path).parent_path() / "";
  if (access(checked.c_str(), W_OK) != 0) refuse("cannot write '{}': {}", text, strerror(errno));
  return path;
}

std::string digest_of(std::string_view bytes) {
  const auto* data = reinterpret_cast<const Bytef*>(bytes.data());
  return fmt::format("{:08x}{:08x}", crc32_z(0, data, bytes.size()), adler32_z(1, data, bytes.size()));
}

}  // namespace ergodic
