#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/core/integers.h"

/// The little of HDF5 that we use. Failures throw std::runtime_error with HDF5's reason.
namespace ergodic::hdf5 {

enum class Type { kByte, kInteger, kReal };

using Shape = std::vector<u64>;

/// A file, group or dataset.
class Object {
 public:
  Object() = default;
  explicit Object(i64 id);
  Object(Object&& other) noexcept { *this = std::move(other); }
  Object& operator=(Object&& other) noexcept;
  ~Object();

  i64 id() const { return id_; }

  bool has_attribute(const char* name) const;
  std::string text_attribute(const char* name) const;
  u64 count_attribute(const char* name) const;
  void set_attribute(const char* name, const std::string& text) const;
  void set_attribute(const char* name, u64 count) const;

  /// Closes now, and reports a failure, which the destructor cannot.
  void close_file();

 private:
  i64 id_ = -1;
};

/// The values of an axis's scale, which are of one kind. Without any they are 0, 1, 2, ...
struct Labels {
  std::string at(size_t index) const;

  std::vector<std::string> texts{};
  std::vector<double> numbers{};
};

class Dataset : public Object {
 public:
  Dataset() = default;
  explicit Dataset(i64 id) : Object(id) {}
  Dataset(const Object& parent, const std::string& path);

  Shape shape() const;

  /// All ones if it is not chunked.
  Shape chunk_shape() const;

  bool holds_numbers() const;

  /// From the dimension scales; empty for an axis without one.
  std::vector<std::string> axis_names() const;

  Labels axis_labels(size_t axis) const;

  /// Reads a box. `start` and `count` may have more leading axes than the dataset; those are ignored.
  void read(Type type, const Shape& start, const Shape& count, void* values) const;
  void write(Type type, const void* values) const;

  /// Where the values lie in the file, if they are there in one piece and in this machine's form of `type`.
  std::optional<i64> raw_offset(Type type) const;
};

/// An axis that netCDF readers know by name.
struct Dimension {
  Dataset scale;
  u64 size = 0;
};

bool is_hdf5(const std::filesystem::path& path);

/// Takes no lock. Unless it `is_settled` it caches no data either, so the file may be written meanwhile.
Object open_file(const std::filesystem::path& path, bool is_settled = false);

bool has_group(const Object& file, const std::string& name);

/// In the order of their creation, if the file has kept it.
std::vector<std::string> list_datasets(const Object& file, const std::string& group);

Object create_file(const std::filesystem::path& path);
Object create_group(const Object& parent, const std::string& name);

/// A dimension whose scale, a dataset of integers, the caller fills.
Dimension create_coordinate(const Object& group, const std::string& name, u64 size);

/// A dimension that takes no space.
Dimension create_dimension(const Object& group, const std::string& name, u64 size);

/// A contiguous dataset whose place in the file is fixed, but not written.
Dataset create_dataset(const Object& group, const std::string& name, Type type,
                       const std::vector<const Dimension*>& axes);

void create_texts(const Object& group, const std::string& name, const Dimension& axis,
                  const std::vector<std::string>& texts);

}  // namespace ergodic::hdf5
