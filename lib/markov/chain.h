#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/core/components.h"
#include "lib/core/names.h"

namespace ergodic::markov {

/// A square matrix by rows, with only its positive entries, in ascending order of their columns.
struct Matrix : Graph {
  struct Entry {
    u32 from = 0;
    u32 to = 0;
    double value = 0;
  };

  /// Entries that are not 0 must have distinct places.
  static Matrix from_entries(size_t size, std::span<const Entry> entries);

  size_t size() const { return vertices(); }

  void add(size_t to, double value) {
    if (value == 0) return;
    targets.push_back(u32(to));
    values.push_back(value);
  }

  template <class Visit>
  void for_row(size_t row, Visit visit) const {
    for (size_t e = starts[row]; e < starts[row + 1]; ++e) visit(targets[e], values[e]);
  }

  double at(size_t from, size_t to) const;
  double row_sum(size_t row) const;
  Matrix transposed() const;

  /// The rows and columns of these states, which are in ascending order. `places` gives each state's place among them,
  /// or anything that is not its place.
  Matrix part(std::span<const u32> states, std::span<const u32> places) const;
  Matrix part(std::span<const u32> states) const;

  std::vector<double> values;
};

/// A transition matrix with the names of its states.
struct Chain {
  size_t size() const { return matrix.size(); }
  const std::string& name(size_t state) const { return names.all()[state]; }

  /// The state of that name, or else the only one that differs from it in letter case.
  std::optional<u32> find_state(std::string_view name) const;

  /// Refuses an unknown name, for this option.
  u32 state_named(std::string_view name, std::string_view option) const;

  /// From a comma list, unless the whole text is one name.
  std::vector<u32> states_named(std::string_view list, std::string_view option) const;

  Names names;
  Matrix matrix;
};

}  // namespace ergodic::markov
