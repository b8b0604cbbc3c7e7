#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "lib/io/posix_file.h"
#include "lib/io/run_data.h"
#include "lib/io/run_format.h"

namespace ergodic {

/// Writes a run file so that a crash at any moment leaves the last commit whole. HDF5 only lays the file out;
/// values go straight to their offsets, and a file that must change shape is replaced by a copy.
class RunWriter final : public RunStore {
 public:
  /// Takes the lock, and changes nothing yet.
  explicit RunWriter(const std::filesystem::path& path);

  bool file_exists() const;

  /// Reads `info` and `progress` from the file.
  void open_to_resume();

  /// Makes the file describe `run`. A file that was not opened to resume is replaced.
  void begin(RunInfo run, std::vector<Progress> start, i64 state_bytes);

  void append(size_t point, const DrawBlock& block) override;
  Draws read(size_t point, size_t variable) const override;

  /// From the last commit.
  void read_state(i64 offset, std::span<std::byte> bytes) const;

  /// For the next commit, which needs all bytes.
  void write_state(i64 offset, std::span<const std::byte> bytes) const;

  void commit();

  /// Cuts the file to the draws that it holds.
  void trim();

 private:
  void replace_file(i64 capacity, i64 state_bytes);

  std::string name_;
  std::filesystem::path path_;
  std::optional<WriterLock> lock_;
  std::unique_ptr<RunFile> file_;
  PosixFile raw_;
  i64 commits_ = 0;
};

}  // namespace ergodic
