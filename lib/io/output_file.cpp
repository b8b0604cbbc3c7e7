#include "lib/io/output_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/io/hdf5.h"

namespace ergodic {

std::string parse_output_path(std::string_view text) {
  const std::filesystem::path path = parse_path(text);
  if (path == "-") return path;
  std::error_code ignored;
  if (is_directory(path, ignored)) refuse("cannot write '{}': it is a directory", text);
  const auto checked = exists(path, ignored) ? path : absolute(path).parent_path() / "";
  if (access(checked.c_str(), W_OK) != 0) refuse("cannot write '{}': {}", text, strerror(errno));
  if (hdf5::is_hdf5(path)) refuse("'{}' is an HDF5 file, and may hold draws; name another file", text);
  return path;
}

std::function<std::string(std::string_view)> replacing_only(std::string_view beginning) {
  return [=](std::string_view text) {
    std::string path = parse_output_path(text);
    std::string start(beginning.size(), ' ');
    if (std::filesystem::is_regular_file(path) &&
        std::ifstream(path).read(start.data(), std::ssize(start)).gcount() > 0 && start != beginning) {
      refuse("'{}' exists, and this option did not write it; remove it, or name another file", path);
    }
    return path;
  };
}

void write_output(const std::string& path, std::string_view bytes) {
  std::ofstream file;
  // Checked again, since the command may have made its run file there meanwhile.
  if (path != "-") file.open(parse_output_path(path), std::ios::binary);
  if (!file) refuse("cannot write '{}': {}", path, strerror(errno));
  if (!(path == "-" ? std::cout : file).write(bytes.data(), std::ssize(bytes)).flush())
    fail("cannot write {}: {}", path == "-" ? "the result" : "'" + path + "'", strerror(errno));
}

}  // namespace ergodic
