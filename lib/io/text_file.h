#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ergodic {

struct TextFile {
  std::string name;
  std::string text;  ///< without a byte-order mark, and with \n for every line end
};

/// "-" is standard input. Throws UsageError if the file cannot be read.
TextFile read_text(const std::filesystem::path& path);

std::string read_bytes(const std::filesystem::path& path);

/// Replaces the file. Throws UsageError if it cannot be made.
void write_text(const std::filesystem::path& path, std::string_view text);

/// Refuses at once a file that could not be written after a long run.
std::string parse_output_path(std::string_view text);

/// A checksum in hexadecimal, to tell whether input has changed.
std::string digest_of(std::string_view bytes);

}  // namespace ergodic
