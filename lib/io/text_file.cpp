#include "lib/io/text_file.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "lib/core/error.h"
#include "lib/core/large_vector.h"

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

}  // namespace ergodic
