#include <algorithm>
#include <utility>

#include "lib/core/error.h"
#include "lib/io/foreign_draws.h"
#include "lib/io/hdf5.h"

namespace ergodic {
namespace {

/// Elements of an array are read many at a time, up to the first size, or up to the second to finish a chunk.
constexpr u64 kUsualBlockValues = u64{1} << 21;
constexpr u64 kMostBlockValues = u64{1} << 25;
constexpr size_t kMostVariables = 10'000'000;

struct Array {
  std::pair<i64, i64> chains_and_draws() const { return {shape[chain_axis], shape[draw_axis]}; }

  std::string path;
  hdf5::Shape shape;
  size_t chain_axis = 0;
  size_t draw_axis = 1;
  std::vector<size_t> other_axes{};
  size_t first_variable = 0;
};

class NetcdfDraws final : public ForeignDraws {
 public:
  explicit NetcdfDraws(const std::filesystem::path& path) : file_(hdf5::open_file(path, true)) {
    name = path.string();
    const std::string group = hdf5::has_group(file_, "posterior") ? "posterior" : ".";
    std::vector<std::string> variables;
    for (const std::string& member : hdf5::list_datasets(file_, group))
      add_array(fmt::format("{}/{}", group, member), member, variables);
    if (variables.empty())
      refuse("'{}' is not an ergodic run file, and has no arrays of numbers by chain and draw", name);
    const auto [chains, draws] = arrays_.front().chains_and_draws();
    describe(std::move(variables), chains, draws);
    if (chains == 0 || draws == 0) refuse("'{}' holds no draws", name);
  }

  Draws read(size_t /*point*/, size_t variable) const override {
    const Array& array = std::ranges::upper_bound(arrays_, variable, {}, &Array::first_variable)[-1];
    hdf5::Shape at(array.shape.size());
    size_t element = variable - array.first_variable;
    for (size_t i = array.other_axes.size(); i-- > 0; element /= array.shape[array.other_axes[i]]) {
      at[array.other_axes[i]] = element % array.shape[array.other_axes[i]];
    }
    if (!block_.holds(array, at)) load_block(array, at);
    if (block_.values.size() == size_t(info.chains * progress[0].draws) && array.chain_axis < array.draw_axis) {
      return {info.chains, progress[0].draws, std::exchange(block_, {}).values};
    }
    Draws draws{info.chains, progress[0].draws};
    u64 offset = 0;
    hdf5::Shape strides(at.size(), 1);
    for (size_t axis = at.size(); axis-- > 0;) {
      if (axis > 0) strides[axis - 1] = strides[axis] * block_.count[axis];
      offset += (at[axis] - block_.start[axis]) * strides[axis];
    }
    for (i64 chain = 0; chain < draws.chains; ++chain) {
      const double* from = &block_.values[offset + chain * strides[array.chain_axis]];
      for (i64 draw = 0; draw < draws.length; ++draw)
        draws.values[chain * draws.length + draw] = from[draw * strides[array.draw_axis]];
    }
    return draws;
  }

  std::string chain_name(i64 chain) const override { return chain_labels_.at(chain); }
  std::string draw_name(i64 /*chain*/, i64 draw) const override { return draw_labels_.at(draw); }

 private:
  struct Block {
    bool holds(const Array& wanted, const hdf5::Shape& at) const {
      return array == &wanted &&
             std::ranges::all_of(wanted.other_axes, [&](size_t axis) { return at[axis] - start[axis] < count[axis]; });
    }

    const Array* array = nullptr;
    hdf5::Shape start;
    hdf5::Shape count;
    std::vector<double> values;
  };

  void add_array(const std::string& path, const std::string& member, std::vector<std::string>& variables) {
    const hdf5::Dataset dataset(file_, path);
    Array array{path, dataset.shape()};
    if (array.shape.size() < 2 || !dataset.holds_numbers()) return;
    const auto names = dataset.axis_names();
    const auto axis_of = [&](const char* wanted) { return size_t(std::ranges::find(names, wanted) - names.begin()); };
    if (std::max(axis_of("chain"), axis_of("draw")) < names.size())
      std::tie(array.chain_axis, array.draw_axis) = std::pair(axis_of("chain"), axis_of("draw"));
    if (arrays_.empty()) {
      take_labels(dataset, array);
    } else if (array.chains_and_draws() != arrays_[0].chains_and_draws()) {
      refuse("'{}': '{}' and '{}' differ in their numbers of chains or draws", name, arrays_[0].path, path);
    }
    std::vector<std::string> indices = {""};
    for (size_t axis = 0; axis < array.shape.size(); ++axis) {
      if (axis == array.chain_axis || axis == array.draw_axis) continue;
      if (double(indices.size()) * double(array.shape[axis]) + double(variables.size()) > kMostVariables)
        refuse("'{}' has more than {} variables, the limit", name, kMostVariables);
      const auto labels = dataset.axis_labels(axis);
      std::vector<std::string> longer;
      for (const std::string& index : indices) {
        for (u64 i = 0; i < array.shape[axis]; ++i)
          longer.push_back(fmt::format("{}{}{}", index, array.other_axes.empty() ? "" : ",", labels.at(i)));
      }
      indices = std::move(longer);
      array.other_axes.push_back(axis);
    }
    if (indices.empty()) return;
    array.first_variable = variables.size();
    for (const std::string& index : indices)
      variables.push_back(array.other_axes.empty() ? member : fmt::format("{}[{}]", member, index));
    arrays_.push_back(std::move(array));
  }

  void take_labels(const hdf5::Dataset& dataset, const Array& array) {
    chain_labels_ = dataset.axis_labels(array.chain_axis);
    draw_labels_ = dataset.axis_labels(array.draw_axis);
    if (const std::string gaps = describe_gaps(draw_labels_.numbers); !gaps.empty())
      notes.push_back({"draw-gaps", fmt::format("'{}': {}", name, gaps)});
  }

  /// Whole along the last axes, as far as there is room; then a part of one axis, and one place on the rest.
  void load_block(const Array& array, const hdf5::Shape& at) const {
    const hdf5::Dataset dataset(file_, array.path);
    const hdf5::Shape chunk = dataset.chunk_shape();
    block_ = {nullptr, at, array.shape, std::move(block_.values)};
    u64 values = info.chains * progress[0].draws;
    bool is_full = false;
    for (size_t i = array.other_axes.size(); i-- > 0;) {
      const size_t axis = array.other_axes[i];
      const u64 unit = std::clamp<u64>(kMostBlockValues / values, 1, chunk[axis]);
      const u64 count = is_full ? 1 : std::max(unit, kUsualBlockValues / values / unit * unit);
      block_.start[axis] = at[axis] / count * count;
      block_.count[axis] = std::min(count, array.shape[axis] - block_.start[axis]);
      is_full = is_full || count < array.shape[axis];
      values *= block_.count[axis];
    }
    if (values > block_.values.capacity()) block_.values = large_vector<double>(values);
    block_.values.resize(values);
    dataset.read(hdf5::Type::kReal, block_.start, block_.count, block_.values.data());
    block_.array = &array;
  }

  hdf5::Object file_;
  std::vector<Array> arrays_;
  hdf5::Labels chain_labels_;
  hdf5::Labels draw_labels_;
  mutable Block block_;
};

}  // namespace

std::unique_ptr<RunData> open_netcdf_draws(const std::filesystem::path& path) {
  try {
    return std::make_unique<NetcdfDraws>(path);
  } catch (const UsageError&) {
    throw;
  } catch (const std::runtime_error& error) {
    refuse("'{}' is damaged: {}", path.string(), error.what());
  }
}

}  // namespace ergodic
