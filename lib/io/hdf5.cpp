#include "lib/io/hdf5.h"

#include <hdf5.h>
#include <hdf5_hl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <utility>

#include "lib/core/error.h"

namespace ergodic::hdf5 {
namespace {

void start_library() {
  [[maybe_unused]] static const bool started = [] {
    H5dont_atexit();  // its clean-up crashes on a file that a full disk kept from closing
    return H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr) >= 0;
  }();
}

template <class Result>
Result check(Result result) {
  if (result >= 0) return result;
  std::string reason = "unknown error";
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) {
    if (depth == 0) *static_cast<std::string*>(text) = error->desc;
    return herr_t{0};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &reason);
  // A failed system call comes with a page of detail around the one phrase that matters.
  constexpr std::string_view kSystemError = "error message = '";
  if (const size_t at = reason.find(kSystemError); at != std::string::npos) {
    reason.erase(0, at + kSystemError.size());
    reason.resize(reason.find('\''));
  }
  throw std::runtime_error(reason);
}

hid_t native(Type type) {
  if (type == Type::kByte) return H5T_NATIVE_UINT8;
  return type == Type::kInteger ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE;
}

Object text_type() {
  Object type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id(), H5T_VARIABLE));
  check(H5Tset_cset(type.id(), H5T_CSET_UTF8));
  return type;
}

Object space_of(const std::vector<hsize_t>& shape) {
  return Object(shape.empty() ? H5Screate(H5S_SCALAR) : H5Screate_simple(int(shape.size()), shape.data(), nullptr));
}

/// netCDF wants creation order; times would make equal runs differ.
Object creation_properties(hid_t kind) {
  Object properties(H5Pcreate(kind));
  constexpr unsigned kOrdered = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED;
  if (kind != H5P_DATASET_CREATE) check(H5Pset_link_creation_order(properties.id(), kOrdered));
  check(H5Pset_attr_creation_order(properties.id(), kOrdered));
  check(H5Pset_obj_track_times(properties.id(), false));
  return properties;
}

Object access_properties(bool caches = false) {
  start_library();
  Object properties(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(properties.id(), false, true));
  if (!caches) check(H5Pset_sieve_buf_size(properties.id(), 0));
  return properties;
}

void write_attribute(const Object& owner, const char* name, hid_t type, const void* value) {
  const Object attribute(H5Acreate2(owner.id(), name, type, space_of({}).id(), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute.id(), type, value));
}

void read_attribute(const Object& owner, const char* name, hid_t type, void* value) {
  const Object attribute(H5Aopen(owner.id(), name, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Object(H5Aget_space(attribute.id())).id()) != 1) {
    fail("attribute '{}' is not one value", name);
  }
  check(H5Aread(attribute.id(), type, value));
}

/// netCDF-4 knows a dimension without values by this exact label.
constexpr std::string_view kBareDimension = "This is a netCDF dimension but not a netCDF variable.";

/// Not open if there is none.
Dataset scale_of(const Dataset& dataset, size_t axis) {
  hid_t found = -1;
  const auto keep = [](hid_t /*dataset*/, unsigned /*axis*/, hid_t scale, void* id) {
    H5Iinc_ref(*static_cast<hid_t*>(id) = scale);
    return herr_t{1};
  };
  if (H5DSget_num_scales(dataset.id(), unsigned(axis)) > 0)
    H5DSiterate_scales(dataset.id(), unsigned(axis), nullptr, keep, &found);
  return found < 0 ? Dataset() : Dataset(found);
}

std::string name_of_scale(const Dataset& scale) {
  std::array<char, 256> name{};
  H5DSget_scale_name(scale.id(), name.data(), name.size() - 1);
  return name.data();
}

std::vector<std::string> read_texts(const Dataset& dataset, size_t count) {
  const Object type(H5Dget_type(dataset.id()));
  std::vector<std::string> texts;
  if (H5Tis_variable_str(type.id()) > 0) {
    std::vector<char*> pointers(count);
    check(H5Dread(dataset.id(), type.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, pointers.data()));
    for (char* text : pointers) {
      texts.emplace_back(text != nullptr ? text : "");
      H5free_memory(text);
    }
  } else {
    const size_t width = H5Tget_size(type.id());
    std::string all(count * width, '\0');
    check(H5Dread(dataset.id(), type.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, all.data()));
    for (size_t i = 0; i < count; ++i) texts.emplace_back(&all[i * width], strnlen(&all[i * width], width));
  }
  return texts;
}

Dataset create_plain(const Object& group, const std::string& name, hid_t type, const std::vector<hsize_t>& shape,
                     bool preallocate) {
  const Object properties = creation_properties(H5P_DATASET_CREATE);
  if (preallocate) {
    check(H5Pset_alloc_time(properties.id(), H5D_ALLOC_TIME_EARLY));
    check(H5Pset_fill_time(properties.id(), H5D_FILL_TIME_NEVER));
  }
  return Dataset(
      H5Dcreate2(group.id(), name.c_str(), type, space_of(shape).id(), H5P_DEFAULT, properties.id(), H5P_DEFAULT));
}

}  // namespace

Object::Object(i64 id) : id_(check(id)) {}

Object& Object::operator=(Object&& other) noexcept {
  std::swap(id_, other.id_);
  return *this;
}

Object::~Object() {
  if (id_ >= 0) H5Idec_ref(id_);
}

void Object::close_file() { check(H5Fclose(std::exchange(id_, -1))); }

bool Object::has_attribute(const char* name) const { return check(H5Aexists(id_, name)) > 0; }

std::string Object::text_attribute(const char* name) const {
  char* characters = nullptr;
  read_attribute(*this, name, text_type().id(), &characters);
  std::string text = characters != nullptr ? characters : "";
  H5free_memory(characters);
  return text;
}

u64 Object::count_attribute(const char* name) const {
  u64 count = 0;
  read_attribute(*this, name, H5T_NATIVE_UINT64, &count);
  return count;
}

void Object::set_attribute(const char* name, const std::string& text) const {
  const char* characters = text.c_str();
  write_attribute(*this, name, text_type().id(), &characters);
}

void Object::set_attribute(const char* name, u64 count) const {
  write_attribute(*this, name, H5T_NATIVE_UINT64, &count);
}

Dataset::Dataset(const Object& parent, const std::string& path)
    : Object(H5Dopen2(parent.id(), path.c_str(), H5P_DEFAULT)) {}

Shape Dataset::shape() const {
  const Object space(H5Dget_space(id()));
  std::vector<hsize_t> shape(check(H5Sget_simple_extent_ndims(space.id())));
  check(H5Sget_simple_extent_dims(space.id(), shape.data(), nullptr));
  return {shape.begin(), shape.end()};
}

Shape Dataset::chunk_shape() const {
  const Object properties(H5Dget_create_plist(id()));
  std::vector<hsize_t> chunk(shape().size(), 1);
  if (H5Pget_layout(properties.id()) == H5D_CHUNKED)
    check(H5Pget_chunk(properties.id(), int(chunk.size()), chunk.data()));
  return {chunk.begin(), chunk.end()};
}

bool Dataset::holds_numbers() const {
  const H5T_class_t kind = H5Tget_class(Object(H5Dget_type(id())).id());
  return kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM;
}

std::vector<std::string> Dataset::axis_names() const {
  std::vector<std::string> names(shape().size());
  for (size_t axis = 0; axis < names.size(); ++axis) {
    if (const Dataset scale = scale_of(*this, axis); scale.id() >= 0) names[axis] = name_of_scale(scale);
  }
  return names;
}

std::string Labels::at(size_t index) const {
  return !texts.empty() ? texts[index] : fmt::format("{}", numbers.empty() ? double(index) : numbers[index]);
}

Labels Dataset::axis_labels(size_t axis) const {
  const u64 size = shape()[axis];
  const Dataset scale = scale_of(*this, axis);
  if (scale.id() < 0 || scale.shape() != Shape{size} || name_of_scale(scale).starts_with(kBareDimension)) return {};
  if (H5Tget_class(Object(H5Dget_type(scale.id())).id()) == H5T_STRING) return {.texts = read_texts(scale, size)};
  if (!scale.holds_numbers()) return {};
  std::vector<double> numbers(size);
  scale.read(Type::kReal, {0}, {size}, numbers.data());
  return {.numbers = std::move(numbers)};
}

void Dataset::read(Type type, const Shape& start, const Shape& count, void* values) const {
  const Object space(H5Dget_space(id()));
  const int axes = check(H5Sget_simple_extent_ndims(space.id()));
  if (size_t(axes) > count.size()) fail("a dataset has {} axes, more than expected", axes);
  const std::vector<hsize_t> corner(start.end() - axes, start.end());
  const std::vector<hsize_t> box(count.end() - axes, count.end());
  if (axes > 0) check(H5Sselect_hyperslab(space.id(), H5S_SELECT_SET, corner.data(), nullptr, box.data(), nullptr));
  check(H5Dread(id(), native(type), space_of(box).id(), space.id(), H5P_DEFAULT, values));
}

void Dataset::write(Type type, const void* values) const {
  check(H5Dwrite(id(), native(type), H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
}

std::optional<i64> Dataset::raw_offset(Type type) const {
  const haddr_t offset = H5Dget_offset(id());
  if (offset == HADDR_UNDEF || H5Tequal(Object(H5Dget_type(id())).id(), native(type)) <= 0) return std::nullopt;
  return i64(offset);
}

bool is_hdf5(const std::filesystem::path& path) {
  start_library();
  return std::filesystem::is_regular_file(path) && H5Fis_hdf5(path.c_str()) > 0;
}

Object open_file(const std::filesystem::path& path, bool is_settled) {
  return Object(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access_properties(is_settled).id()));
}

bool has_group(const Object& file, const std::string& name) {
  return check(H5Lexists(file.id(), name.c_str(), H5P_DEFAULT)) > 0;
}

std::vector<std::string> list_datasets(const Object& file, const std::string& group) {
  const Object opened(H5Gopen2(file.id(), group.c_str(), H5P_DEFAULT));
  unsigned order = 0;
  check(H5Pget_link_creation_order(Object(H5Gget_create_plist(opened.id())).id(), &order));
  std::vector<std::string> names;
  const auto add = [](hid_t /*parent*/, const char* name, const H5L_info_t* link, void* all) {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(all)->emplace_back(name);
    return herr_t{0};
  };
  check(H5Literate(opened.id(), order != 0 ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  std::erase_if(names, [&](const std::string& name) {
    return H5Iget_type(Object(H5Oopen(opened.id(), name.c_str(), H5P_DEFAULT)).id()) != H5I_DATASET;
  });
  return names;
}

Object create_file(const std::filesystem::path& path) {
  const Object access = access_properties();
  check(H5Pset_libver_bounds(access.id(), H5F_LIBVER_V18, H5F_LIBVER_V18));
  check(H5Pset_alignment(access.id(), 1, 8));  // so that no counter straddles two sectors
  return Object(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation_properties(H5P_FILE_CREATE).id(), access.id()));
}

Object create_group(const Object& parent, const std::string& name) {
  return Object(
      H5Gcreate2(parent.id(), name.c_str(), H5P_DEFAULT, creation_properties(H5P_GROUP_CREATE).id(), H5P_DEFAULT));
}

Dimension create_coordinate(const Object& group, const std::string& name, u64 size) {
  Dimension dimension{create_plain(group, name, H5T_NATIVE_INT64, {size}, true), size};
  check(H5DSset_scale(dimension.scale.id(), name.c_str()));
  return dimension;
}

Dimension create_dimension(const Object& group, const std::string& name, u64 size) {
  Dimension dimension{create_plain(group, name, H5T_NATIVE_INT64, {size}, false), size};
  const auto label = fmt::format("{}{:10}", kBareDimension, size);
  check(H5DSset_scale(dimension.scale.id(), label.c_str()));
  return dimension;
}

Dataset create_dataset(const Object& group, const std::string& name, Type type,
                       const std::vector<const Dimension*>& axes) {
  std::vector<hsize_t> shape;
  shape.reserve(axes.size());
  for (const Dimension* axis : axes) shape.push_back(axis->size);
  Dataset dataset = create_plain(group, name, native(type), shape, true);
  for (unsigned a = 0; a < axes.size(); ++a) check(H5DSattach_scale(dataset.id(), axes[a]->scale.id(), a));
  return dataset;
}

void create_texts(const Object& group, const std::string& name, const Dimension& axis,
                  const std::vector<std::string>& texts) {
  std::vector<const char*> characters;
  characters.reserve(texts.size());
  for (const auto& text : texts) characters.push_back(text.c_str());
  const Dataset dataset = create_plain(group, name, text_type().id(), {axis.size}, false);
  check(H5Dwrite(dataset.id(), text_type().id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, characters.data()));
  check(H5DSattach_scale(dataset.id(), axis.scale.id(), 0));
}

}  // namespace ergodic::hdf5
