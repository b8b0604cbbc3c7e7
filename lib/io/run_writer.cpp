#include "lib/io/run_writer.h"

#include <fcntl.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/io/run_reader.h"

namespace ergodic {
namespace {

namespace fs = std::filesystem;
using hdf5::Type;

constexpr i64 kFirstFileBytes = 64 << 20;
constexpr i64 kPieceValues = 1 << 17;

template <class Value>
void write_values(const PosixFile& raw, const hdf5::Dataset& dataset, i64 first, std::span<const Value> values) {
  constexpr Type kType = sizeof(Value) == 1 ? Type::kByte : std::is_integral_v<Value> ? Type::kInteger : Type::kReal;
  raw.write(dataset.raw_offset(kType).value() + first * i64{sizeof(Value)}, std::as_bytes(values));
}

void write_integer(const PosixFile& raw, const hdf5::Dataset& dataset, i64 index, i64 value) {
  write_values<i64>(raw, dataset, index, {&value, 1});
}

void write_tallies(const PosixFile& raw, const RunFile& file, i64 slot, std::span<const double> tallies) {
  if (!tallies.empty()) write_values(raw, file.tallies, slot * i64(tallies.size()), tallies);
}

void write_progress(const PosixFile& raw, const RunFile& file, i64 slot, const RunData& run) {
  const auto& progress = run.progress;
  std::vector<i64> values(progress.size());
  for (size_t f = 0; f < kProgressFields.size(); ++f) {
    std::ranges::transform(progress, values.begin(), kProgressFields[f].member);
    write_values<i64>(raw, file.progress[f], slot * i64(values.size()), values);
  }
  write_tallies(raw, file, slot, run.tallies);
  write_integer(raw, file.progress_checksum, slot, checksum_of(progress, run.tallies));
}

/// Writes all draws of a new file: those of the old one, if any, then NaN.
void fill_draws(const PosixFile& raw, const RunFile& file, const RunFile* old) {
  const i64 kept = old != nullptr ? std::min(old->capacity, file.capacity) : 0;
  const i64 chains_at_once = std::max<i64>(1, kPieceValues / file.capacity);
  std::vector<double> piece;
  std::vector<double> old_piece;
  const auto fill = [&](size_t variable, i64 point, Range chains, Range draws) {
    piece.assign(chains.size() * draws.size(), std::numeric_limits<double>::quiet_NaN());
    if (const i64 length = std::min(kept, draws.last) - draws.first; length > 0) {
      old_piece.resize(chains.size() * length);
      old->variables[variable].read(Type::kReal, {u64(point), u64(chains.first), u64(draws.first)},
                                    {1, u64(chains.size()), u64(length)}, old_piece.data());
      for (i64 c = 0; c < chains.size(); ++c) std::copy_n(&old_piece[c * length], length, &piece[c * draws.size()]);
    }
    const i64 row = point * file.info.chains + chains.first;
    write_values<double>(raw, file.variables[variable], row * file.capacity + draws.first, piece);
  };
  for (i64 draw = 0; draw < file.capacity; draw += kPieceValues) {
    const Range draws{draw, std::min(draw + kPieceValues, file.capacity)};
    std::vector<i64> numbers(draws.size());
    std::iota(numbers.begin(), numbers.end(), draw);
    write_values<i64>(raw, file.draw_numbers, draw, numbers);
    for (size_t variable = 0; variable < file.variables.size(); ++variable) {
      for (i64 point = 0; point < i64(file.info.points()); ++point) {
        for (i64 chain = 0; chain < file.info.chains; chain += chains_at_once) {
          fill(variable, point, {chain, std::min(chain + chains_at_once, file.info.chains)}, draws);
        }
      }
    }
  }
}

void copy_checkpoint(const PosixFile& raw, const RunFile& file, const RunFile& old) {
  const auto copy_integers = [&](const hdf5::Dataset& to, const hdf5::Dataset& from) {
    const hdf5::Shape shape = from.shape();
    std::vector<i64> values(std::reduce(shape.begin(), shape.end(), u64{1}, std::multiplies()));
    from.read(Type::kInteger, hdf5::Shape(shape.size()), shape, values.data());
    write_values<i64>(raw, to, 0, values);
  };
  copy_integers(file.commits, old.commits);
  copy_integers(file.progress_checksum, old.progress_checksum);
  copy_integers(file.state_checksum, old.state_checksum);
  for (size_t f = 0; f < kProgressFields.size(); ++f) copy_integers(file.progress[f], old.progress[f]);
  std::vector<std::byte> piece;
  for (i64 slot = 0; slot < 2; ++slot) {
    write_tallies(raw, file, slot, old.read_tallies(slot));
    for (i64 done = 0; done < file.state_bytes; done += i64(piece.size())) {
      piece.resize(std::min(8 * kPieceValues, file.state_bytes - done));
      old.read_state(slot, done, piece);
      write_values<std::byte>(raw, file.state, slot * file.state_bytes + done, piece);
    }
  }
}

i64 bytes_per_draw(const RunInfo& info) { return 8 * (info.chains * i64(info.variables.size() * info.points()) + 1); }

/// The capacity that so many draws need. HDF5 gives an empty dataset no place.
i64 room_for(const RunData& run, i64 Progress::*draws) {
  return std::clamp<i64>(std::ranges::max(run.progress, {}, draws).*draws, 1, run.info.most_kept);
}

}  // namespace

RunWriter::RunWriter(const fs::path& path) : name_(path) {
  try {
    path_ = fs::absolute(path);
    // Through links, even to a file that is yet to be made: a rename would replace the link itself.
    for (int hops = 0; hops < 40 && is_symlink(path_); ++hops) path_ = path_.parent_path() / read_symlink(path_);
    if (exists(path_) && !is_regular_file(path_)) refuse("cannot write '{}': it is not a regular file", name_);
    if (!path_.has_filename()) refuse("cannot write '{}': it names a directory", name_);
    if (exists(path_)) raw_ = PosixFile(path_, O_RDWR);
    lock_.emplace(path_);
  } catch (const std::system_error& error) {
    refuse("cannot write '{}': {}", name_, error.code().message());
  }
}

bool RunWriter::file_exists() const { return exists(path_); }

void RunWriter::open_to_resume() {
  file_ = std::make_unique<RunFile>(name_);
  raw_ = PosixFile(path_, O_RDWR);  // again, since the last writer may have replaced it before we had the lock
  info = file_->info;
  auto commit = find_commit(*file_, name_, true);
  commits_ = commit.number;
  progress = std::move(commit.progress);
  tallies = std::move(commit.tallies);
}

void RunWriter::begin(RunInfo run, std::vector<Progress> start, i64 state_bytes) {
  const bool limits_changed = run.limits != info.limits;
  info = std::move(run);
  progress = std::move(start);
  tallies.resize(info.points() * info.chains * info.tallies_per_chain());
  if (!file_) {
    const i64 capacity = std::max<i64>(1, kFirstFileBytes / bytes_per_draw(info));
    replace_file(std::min(capacity, room_for(*this, &Progress::target_draws)), state_bytes);
  } else if (file_->state_bytes != state_bytes) {
    refuse("'{}' is damaged: its checkpoint has {} bytes where this run has {}", name_, file_->state_bytes,
           state_bytes);
  } else if (limits_changed || !file_->is_raw()) {
    replace_file(file_->capacity, state_bytes);
  }
}

void RunWriter::replace_file(i64 capacity, i64 state_bytes) {
  const fs::path partial = companion(path_, "partial");
  try {
    create_run_file(partial, info, capacity, state_bytes);
    PosixFile raw(partial, O_RDWR);
    raw.allocate();
    auto file = std::make_unique<RunFile>(partial);
    fill_draws(raw, *file, file_.get());
    if (file_) {
      copy_checkpoint(raw, *file, *file_);
      fs::permissions(partial, fs::status(path_).permissions());
    } else {
      write_progress(raw, *file, 0, *this);
    }
    raw.sync();
    fs::rename(partial, path_);
    file_ = std::move(file);
  } catch (const std::exception& error) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    const auto* system = dynamic_cast<const std::system_error*>(&error);
    fail("cannot write {} for '{}': {}{}", format_bytes(double(capacity * bytes_per_draw(info) + 2 * state_bytes)),
         name_, system != nullptr ? system->code().message() : error.what(),
         file_ ? ". The committed draws are safe; make room, then use --resume" : "");
  }
  raw_ = PosixFile(path_, O_RDWR);
  PosixFile(path_.parent_path(), O_RDONLY).sync();
}

void RunWriter::append(size_t point, const DrawBlock& block) {
  const i64 first = progress[point].draws;
  if (first + block.length > file_->capacity) {
    const i64 doubled = std::min(2 * file_->capacity, room_for(*this, &Progress::target_draws));
    replace_file(std::max(first + block.length, doubled), file_->state_bytes);
  }
  for (i64 variable = 0; variable < block.variables; ++variable) {
    const i64 offset = file_->variables[variable].raw_offset(Type::kReal).value();
    for (i64 chain = 0; chain < block.chains; ++chain) {
      const i64 index = (i64(point) * info.chains + chain) * file_->capacity + first;
      raw_.write(offset + 8 * index, std::as_bytes(block.series(chain, variable)));
    }
  }
}

Draws RunWriter::read(size_t point, size_t variable) const { return file_->read_draws(point, variable, kept(point)); }

void RunWriter::read_state(i64 offset, std::span<std::byte> bytes) const {
  file_->read_state(commits_ & 1, offset, bytes);
}

void RunWriter::write_state(i64 offset, std::span<const std::byte> bytes) const {
  write_values(raw_, file_->state, (~commits_ & 1) * file_->state_bytes + offset, bytes);
}

void RunWriter::commit() {
  const i64 slot = ~commits_ & 1;
  write_integer(raw_, file_->state_checksum, slot, checksum_of_state(*file_, slot));
  write_progress(raw_, *file_, slot, *this);
  raw_.sync();
  write_integer(raw_, file_->commits, 0, ++commits_);
  raw_.sync();
}

void RunWriter::trim() {
  const i64 length = room_for(*this, &Progress::draws);
  if (length < file_->capacity) replace_file(length, file_->state_bytes);
}

}  // namespace ergodic
