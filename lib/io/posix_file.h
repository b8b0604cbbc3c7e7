#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include "lib/core/integers.h"

namespace ergodic {

/// An open file. Failures throw std::system_error, naming it.
class PosixFile {
 public:
  PosixFile() = default;
  PosixFile(const std::filesystem::path& path, int flags);
  PosixFile(PosixFile&& other) noexcept { *this = std::move(other); }
  PosixFile& operator=(PosixFile&& other) noexcept;
  ~PosixFile();

  int descriptor() const { return descriptor_; }

  void write(i64 offset, std::span<const std::byte> bytes) const;

  /// Claims the disk space of the whole file, so that later writes cannot run out of it.
  void allocate() const;

  void sync() const;

 private:
  int descriptor_ = -1;
  std::string name_;
};

/// The right to write one run file. It is a lock on a file beside it, so it outlasts the renames by which the
/// run file grows, and the system drops it if the process dies.
class WriterLock {
 public:
  explicit WriterLock(const std::filesystem::path& run_file);
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock();

  static bool is_held(const std::filesystem::path& run_file);

 private:
  std::filesystem::path path_;
  PosixFile file_;
};

/// The hidden companion ".NAME.SUFFIX" of a file.
std::filesystem::path companion(const std::filesystem::path& file, const std::string& suffix);

/// Lifts the customary limit of 1024 open files, which a job array can pass.
void allow_many_open_files();

}  // namespace ergodic
