#include "lib/io/run_reader.h"

#include <algorithm>
#include <optional>

#include "lib/core/error.h"

namespace ergodic {
namespace {

i64 read_integer(const hdf5::Dataset& dataset, i64 index = 0) {
  i64 value = 0;
  dataset.read(hdf5::Type::kInteger, {u64(index)}, {1}, &value);
  return value;
}

std::optional<std::vector<Progress>> read_slot(const RunFile& file, i64 slot, bool with_state) {
  std::vector<Progress> progress(file.info.points());
  std::vector<i64> values(progress.size());
  for (size_t f = 0; f < kProgressFields.size(); ++f) {
    file.progress[f].read(hdf5::Type::kInteger, {u64(slot), 0}, {1, values.size()}, values.data());
    for (size_t point = 0; point < values.size(); ++point) progress[point].*kProgressFields[f].member = values[point];
  }
  if (checksum_of(progress) != read_integer(file.progress_checksum, slot)) return std::nullopt;
  if (std::ranges::any_of(progress, [&](const Progress& p) { return p.draws > file.capacity; })) return std::nullopt;
  const bool has_begun = std::ranges::any_of(progress, [](const Progress& p) { return p.step > 0; });
  if (with_state && has_begun && checksum_of_state(file, slot) != read_integer(file.state_checksum, slot)) {
    return std::nullopt;
  }
  return progress;
}

}  // namespace

Commit find_commit(const RunFile& file, const std::string& name, bool to_resume) {
  i64 number = 0;
  std::optional<std::vector<Progress>> progress;
  do {  // a writer that commits meanwhile goes on to overwrite the slot that we read
    number = read_integer(file.commits);
    progress = read_slot(file, number & 1, to_resume);
  } while (number != read_integer(file.commits));
  if (progress) return {number, *progress};

  progress = read_slot(file, ~number & 1, to_resume);
  if (!progress) {
    refuse("both checkpoint slots of '{}' are damaged (wrong checksum), so the run cannot {}", name,
           to_resume ? "be resumed; 'ergodic analyze' may still read its draws" : "be read");
  }
  remark("the newest checkpoint slot of '{}' is damaged (wrong checksum); using the other", name);
  return {number + 1, *progress};
}

RunReader::RunReader(const std::filesystem::path& path) : file_(path) {
  info = file_.info;
  progress = find_commit(file_, path, false).progress;
}

}  // namespace ergodic
