#include "lib/io/run_format.h"

#include <fcntl.h>
#include <zlib.h>

#include <algorithm>
#include <numeric>

#include "lib/core/error.h"
#include "lib/io/posix_file.h"

namespace ergodic {
namespace {

using hdf5::Type;

hdf5::Dimension create_numbered(const hdf5::Object& group, const std::string& name, u64 size) {
  auto dimension = hdf5::create_coordinate(group, name, size);
  std::vector<i64> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  dimension.scale.write(Type::kInteger, numbers.data());
  return dimension;
}

void create_posterior(const hdf5::Object& file, const RunInfo& info, i64 capacity) {
  const auto group = hdf5::create_group(file, "posterior");
  group.set_attribute("inference_library", "ergodic");
  group.set_attribute("inference_library_version", ERGODIC_VERSION);
  const auto chain = create_numbered(group, "chain", info.chains);
  const auto draw = hdf5::create_coordinate(group, "draw", capacity);
  std::vector axes = {&chain, &draw};
  hdf5::Dimension point;
  if (info.points() > 1) {
    point = create_numbered(group, "point", info.points());
    axes.insert(axes.begin(), &point);
  }
  for (const auto& name : info.variables) hdf5::create_dataset(group, name, Type::kReal, axes);
}

/// The parameters once more, in a form that xarray can select by.
void create_constant_data(const hdf5::Object& file, const RunInfo& info) {
  const auto group = hdf5::create_group(file, "constant_data");
  const auto point = create_numbered(group, "point", info.points());
  // Points that serve others come last, and may have more parameters.
  for (const auto& [name, first] : info.parameters.back().items()) {
    Json column = Json::array();
    for (const auto& parameters : info.parameters) column.push_back(parameters.value(name, Json(std::nan(""))));
    if (name == "point") continue;
    if (first.is_number()) {
      hdf5::create_dataset(group, name, Type::kReal, {&point})
          .write(Type::kReal, column.get<std::vector<double>>().data());
    } else if (first.is_string()) {
      hdf5::create_texts(group, name, point, column);
    }
  }
}

void create_checkpoint(const hdf5::Object& file, const RunInfo& info, i64 state_bytes) {
  const auto group = hdf5::create_group(file, "checkpoint");
  const auto slot = create_numbered(group, "slot", 2);
  const auto point = create_numbered(group, "point", info.points());
  const auto byte = hdf5::create_dimension(group, "byte", state_bytes);
  hdf5::create_dataset(group, "commits", Type::kInteger, {});
  for (const auto& field : kProgressFields) hdf5::create_dataset(group, field.name, Type::kInteger, {&slot, &point});
  hdf5::create_dataset(group, "progress_checksum", Type::kInteger, {&slot});
  hdf5::create_dataset(group, "state_checksum", Type::kInteger, {&slot});
  hdf5::create_dataset(group, "state", Type::kByte, {&slot, &byte});
  if (info.tallies.empty()) return;
  const auto chain = create_numbered(group, "chain", info.chains);
  const auto tally = hdf5::create_dimension(group, "tally", info.tallies_per_chain());
  hdf5::create_dataset(group, "tallies", Type::kReal, {&slot, &point, &chain, &tally});
}

RunInfo read_info(const hdf5::Object& file) {
  const auto json = [&](const char* name) { return Json::parse(file.text_attribute(name)); };
  RunInfo info;
  info.model = file.text_attribute("model");
  info.seed = file.count_attribute("seed");
  info.variables = json("variables");
  info.settings = json("settings");
  info.limits = json("limits");
  info.parameters = json("parameters");
  info.choices = json("choices");
  info.chains = info.settings.at("chains");
  if (file.has_attribute("tallies")) info.tallies = json("tallies");
  if (file.has_attribute("most_kept")) info.most_kept = i64(file.count_attribute("most_kept"));
  if (info.points() == 0 || info.choices.size() != info.points()) fail("its points are not all described");
  return info;
}

hdf5::Dataset open_with_shape(const hdf5::Object& file, const std::string& path, const hdf5::Shape& shape) {
  hdf5::Dataset dataset(file, path);
  if (dataset.shape() != shape) fail("{} has the wrong shape", path);
  return dataset;
}

void open_datasets(RunFile& run) {
  const u64 points = run.info.points();
  run.draw_numbers = {run.file, "posterior/draw"};
  run.capacity = i64(run.draw_numbers.shape().at(0));
  hdf5::Shape shape = {u64(run.info.chains), u64(run.capacity)};
  if (points > 1) shape.insert(shape.begin(), points);
  for (const auto& name : run.info.variables)
    run.variables.push_back(open_with_shape(run.file, "posterior/" + name, shape));

  run.commits = open_with_shape(run.file, "checkpoint/commits", {});
  for (size_t f = 0; f < kProgressFields.size(); ++f) {
    run.progress[f] = open_with_shape(run.file, std::string("checkpoint/") + kProgressFields[f].name, {2, points});
  }
  if (const u64 count = run.info.tallies_per_chain(); count > 0) {
    run.tallies = open_with_shape(run.file, "checkpoint/tallies", {2, points, u64(run.info.chains), count});
  }
  run.progress_checksum = open_with_shape(run.file, "checkpoint/progress_checksum", {2});
  run.state_checksum = open_with_shape(run.file, "checkpoint/state_checksum", {2});
  run.state = {run.file, "checkpoint/state"};
  run.state_bytes = i64(run.state.shape().at(1));
}

bool claims_our_format(const hdf5::Object& file) {
  return file.has_attribute("format_version") && file.has_attribute("format") &&
         file.text_attribute("format") == "ergodic";
}

u64 add_to_checksum(u64 checksum, std::span<const std::byte> bytes) {
  return bytes.empty() ? checksum : crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

void create_run_file(const std::filesystem::path& path, const RunInfo& info, i64 capacity, i64 state_bytes) {
  auto file = hdf5::create_file(path);
  file.set_attribute("format", "ergodic");
  file.set_attribute("format_version", kFormatVersion);
  file.set_attribute("program_version", ERGODIC_VERSION);
  file.set_attribute("model", info.model);
  file.set_attribute("seed", info.seed);
  file.set_attribute("variables", dumped(Json(info.variables)));
  file.set_attribute("settings", dumped(info.settings));
  file.set_attribute("limits", dumped(info.limits));
  file.set_attribute("parameters", dumped(info.parameters));
  file.set_attribute("choices", dumped(info.choices));
  if (!info.tallies.empty()) file.set_attribute("tallies", dumped(info.tallies));
  if (info.most_kept != RunInfo::kKeepAll) file.set_attribute("most_kept", u64(info.most_kept));
  create_constant_data(file, info);
  create_checkpoint(file, info, state_bytes);
  create_posterior(file, info, capacity);
  file.close_file();
}

RunFile::RunFile(const std::filesystem::path& path) {
  const std::string name = path.string();
  try {
    const PosixFile readable(path, O_RDONLY | O_NONBLOCK);
    if (!hdf5::is_hdf5(path)) refuse("'{}' is not an ergodic run file: it is not HDF5", name);
    file = hdf5::open_file(path);
    if (!claims_our_format(file)) {
      refuse("'{}' is an HDF5 file, but not an ergodic run file", name);
    }
    if (const u64 version = file.count_attribute("format_version"); version > kFormatVersion) {
      refuse("'{}' has format version {}, newer than the {} that this ergodic reads; upgrade ergodic", name, version,
             kFormatVersion);
    }
    info = read_info(file);
    open_datasets(*this);
  } catch (const UsageError&) {
    throw;
  } catch (const std::system_error& error) {
    throw UsageError(error.what());
  } catch (const std::exception& error) {
    refuse("'{}' is damaged: {}", name, error.what());
  }
}

bool is_foreign_hdf5(const std::filesystem::path& path) {
  try {
    return hdf5::is_hdf5(path) && !claims_our_format(hdf5::open_file(path));
  } catch (const std::runtime_error&) {
    return false;  // opening it as a run file names the damage
  }
}

bool RunFile::is_raw() const {
  const auto holds = [](Type type) {
    return [=](const hdf5::Dataset& data) { return data.raw_offset(type).has_value(); };
  };
  const auto holds_integers = holds(Type::kInteger);
  return std::ranges::all_of(variables, holds(Type::kReal)) && std::ranges::all_of(progress, holds_integers) &&
         holds_integers(commits) && holds_integers(progress_checksum) && holds_integers(state_checksum) &&
         holds(Type::kByte)(state) && (info.tallies.empty() || holds(Type::kReal)(tallies));
}

Draws RunFile::read_draws(size_t point, size_t variable, i64 length) const {
  Draws draws{info.chains, length};
  if (length > 0)
    variables[variable].read(Type::kReal, {point, 0, 0}, {1, u64(info.chains), u64(length)}, draws.values.data());
  return draws;
}

void RunFile::read_state(i64 slot, i64 offset, std::span<std::byte> bytes) const {
  state.read(Type::kByte, {u64(slot), u64(offset)}, {1, bytes.size()}, bytes.data());
}

std::vector<double> RunFile::read_tallies(i64 slot) const {
  const hdf5::Shape box = {1, info.points(), u64(info.chains), u64(info.tallies_per_chain())};
  std::vector<double> values(box[1] * box[2] * box[3]);
  if (!values.empty()) tallies.read(Type::kReal, {u64(slot), 0, 0, 0}, box, values.data());
  return values;
}

// Both start from 1, so that a slot of zeros is not valid.
i64 checksum_of(const std::vector<Progress>& progress, std::span<const double> tallies) {
  return i64(add_to_checksum(add_to_checksum(1, std::as_bytes(std::span(progress))), std::as_bytes(tallies)));
}

i64 checksum_of_state(const RunFile& file, i64 slot) {
  std::vector<std::byte> piece(std::min<i64>(file.state_bytes, 1 << 20));
  u64 checksum = 1;
  for (i64 done = 0; done < file.state_bytes; done += i64(piece.size())) {
    piece.resize(std::min(i64(piece.size()), file.state_bytes - done));
    file.read_state(slot, done, piece);
    checksum = add_to_checksum(checksum, piece);
  }
  return i64(checksum);
}

}  // namespace ergodic
