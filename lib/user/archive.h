#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "lib/core/integers.h"

namespace ergodic {

/// Writes the fields of a state to a checkpoint, or reads them. A field is plain data, a vector or string, an array, or
/// a class that lists its own with `void fields(auto& keep) { keep(a, b); }`.
class Archive {
 public:
  /// To write.
  Archive() = default;

  /// To read.
  explicit Archive(std::span<const std::byte> stored) : unread_(stored), reads_(true) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (keep(fields), ...);
  }

  std::vector<std::byte> bytes;
  bool has_vectors = false;

 private:
  template <class Field>
  void keep(Field& field) {
    if constexpr (requires { field.fields(*this); }) {
      field.fields(*this);
    } else if constexpr (std::is_trivially_copyable_v<Field>) {
      keep_bytes(std::as_writable_bytes(std::span(&field, 1)));
    } else if constexpr (requires {
                           field[0];
                           field.size();
                         }) {
      if constexpr (requires { field.resize(0); }) {
        u64 size = field.size();
        keep(size);
        field.resize(size);
        has_vectors = true;
      }
      keep_elements(field);
    } else {
      static_assert(
          std::is_trivially_copyable_v<Field>,
          "ergodic: a state that is not plain data must list its fields: void fields(auto& keep) { keep(a, b); }");
    }
  }

  template <class Elements>
  void keep_elements(Elements& elements) {
    if constexpr (std::is_same_v<Elements, std::vector<bool>>) {
      for (auto reference : elements) {
        bool value = reference;
        keep(value);
        reference = value;
      }
    } else if constexpr (requires {
                           std::span(elements);
                           requires std::is_arithmetic_v<typename Elements::value_type>;
                         }) {
      keep_bytes(std::as_writable_bytes(std::span(elements)));
    } else {
      for (auto& element : elements) keep(element);
    }
  }

  void keep_bytes(std::span<std::byte> field) {
    if (field.empty()) return;
    if (!reads_) {
      bytes.resize(bytes.size() + field.size());
      std::memcpy(&bytes[bytes.size() - field.size()], field.data(), field.size());
      return;
    }
    if (field.size() > unread_.size()) throw std::runtime_error("the checkpoint does not fit this model's state");
    std::memcpy(field.data(), unread_.data(), field.size());
    unread_ = unread_.subspan(field.size());
  }

  std::span<const std::byte> unread_;
  bool reads_ = false;
};

}  // namespace ergodic
