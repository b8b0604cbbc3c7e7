#pragma once

#include <filesystem>
#include <string>

namespace ergodic {

struct TextFile {
  std::string name;
  std::string text;  ///< without a byte-order mark, and with \n for every line end
};

/// "-" is standard input. Throws UsageError if the file cannot be read.
TextFile read_text(const std::filesystem::path& path);

std::string read_bytes(const std::filesystem::path& path);

}  // namespace ergodic
