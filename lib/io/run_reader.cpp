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

std::optional<Commit> read_slot(const RunFile& file, i64 number, bool with_state) {
  const i64 slot = number & 1;
  std::vector<Progress> progress(file.info.points());
  std::vector<i64> values(progress.size());
  for (size_t f = 0; f < kProgressFields.size(); ++f) {
    file.progress[f].read(hdf5::Type::kInteger, {u64(slot), 0}, {1, values.size()}, values.data());
    for (size_t point = 0; point < values.size(); ++point) progress[point].*kProgressFields[f].member = values[point];
  }
  std::vector<double> tallies = file.read_tallies(slot);
  if (checksum_of(progress, tallies) != read_integer(file.progress_checksum, slot)) return std::nullopt;
  const i64 most_draws = std::ranges::max(progress, {}, &Progress::draws).draws;
  if (std::min(most_draws, file.info.most_kept) > file.capacity) return std::nullopt;
  const bool has_begun = std::ranges::any_of(progress, [](const Progress& p) { return p.step > 0; });
  if (with_state && has_begun && checksum_of_state(file, slot) != read_integer(file.state_checksum, slot)) {
    return std::nullopt;
  }
  return Commit{number, std::move(progress), std::move(tallies)};
}

}  // namespace

Commit find_commit(const RunFile& file, const std::string& name, bool to_resume) {
  i64 number = 0;
  std::optional<Commit> commit;
  do {  // a writer that commits meanwhile goes on to overwrite the slot that we read
    number = read_integer(file.commits);
    commit = read_slot(file, number, to_resume);
  } while (number != read_integer(file.commits));
  if (commit) return *commit;

  commit = read_slot(file, number + 1, to_resume);
  if (!commit) {
    refuse("both checkpoint slots of '{}' are damaged (wrong checksum), so the run cannot {}", name,
           to_resume ? "be resumed; 'ergodic analyze' may still read its draws" : "be read");
  }
  remark("the newest checkpoint slot of '{}' is damaged (wrong checksum); using the other", name);
  return *commit;
}

RunReader::RunReader(const std::filesystem::path& path) : file_(path) {
  name = path.string();
  info = file_.info;
  Commit commit = find_commit(file_, path, false);
  progress = std::move(commit.progress);
  tallies = std::move(commit.tallies);
}

}  // namespace ergodic
