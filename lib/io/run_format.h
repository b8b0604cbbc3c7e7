#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "lib/io/hdf5.h"
#include "lib/io/run_data.h"

// The groups, datasets and attributes of a run file; docs/run-file.md describes them.
namespace ergodic {

inline constexpr u64 kFormatVersion = 1;

struct ProgressField {
  const char* name;
  i64 Progress::*member;
};

inline constexpr std::array<ProgressField, 5> kProgressFields = {{{"step", &Progress::step},
                                                                  {"warmup", &Progress::warmup},
                                                                  {"draws", &Progress::draws},
                                                                  {"target_draws", &Progress::target_draws},
                                                                  {"finished", &Progress::finished}}};

/// Writes the structure of a run file, which never changes afterwards. Draws, their numbers and the checkpoint
/// are left unwritten.
void create_run_file(const std::filesystem::path& path, const RunInfo& info, i64 capacity, i64 state_bytes);

/// A run file, open for reading. Throws UsageError for any other file.
struct RunFile {
  explicit RunFile(const std::filesystem::path& path);

  /// Whether every value lies at a fixed offset, as in a file that no other tool has rewritten.
  bool is_raw() const;

  Draws read_draws(size_t point, size_t variable, i64 length) const;
  void read_state(i64 slot, i64 offset, std::span<std::byte> bytes) const;
  std::vector<double> read_tallies(i64 slot) const;

  hdf5::Object file;
  RunInfo info;
  i64 capacity = 0;     ///< draws per chain that there is room for
  i64 state_bytes = 0;  ///< per slot

  std::vector<hdf5::Dataset> variables;
  hdf5::Dataset draw_numbers;
  hdf5::Dataset commits;
  std::array<hdf5::Dataset, kProgressFields.size()> progress;
  hdf5::Dataset tallies;  ///< if the run has any
  hdf5::Dataset progress_checksum;
  hdf5::Dataset state;
  hdf5::Dataset state_checksum;
};

/// Whether the file opens as HDF5, and does not claim to be a run file.
bool is_foreign_hdf5(const std::filesystem::path& path);

i64 checksum_of(const std::vector<Progress>& progress, std::span<const double> tallies);
i64 checksum_of_state(const RunFile& file, i64 slot);

}  // namespace ergodic
