#pragma once

#include <string>
#include <vector>

#include "lib/core/integers.h"
#include "lib/core/json.h"

namespace ergodic::table {

/// In place of a count: a cell that cannot hold any.
inline constexpr i64 kStructuralZero = -1;

inline constexpr i64 kMostObservations = 1'000'000'000'000;
inline constexpr i64 kMostCells = 4'000'000;

/// A contingency table as the user gave it.
struct Table {
  struct Place {
    size_t stratum = 0;
    size_t row = 0;
    size_t column = 0;
  };

  size_t index_of(Place place) const {
    return (place.stratum * rows.size() + place.row) * columns.size() + place.column;
  }
  Place place_of(size_t index) const {
    return {index / columns.size() / rows.size(), index / columns.size() % rows.size(), index % columns.size()};
  }
  bool is_stratified() const { return strata.size() > 1; }

  std::string name;
  std::vector<std::string> rows;
  std::vector<std::string> columns;
  std::vector<std::string> strata{""};
  std::vector<i64> counts;
  std::vector<std::string> notes;  ///< what reading it left out or doubted
};

inline Json to_parameters(const Table& table) {
  return {{"name", table.name},     {"rows", table.rows},     {"columns", table.columns},
          {"strata", table.strata}, {"counts", table.counts}, {"notes", table.notes}};
}

inline Table from_parameters(const Json& json) {
  return {json.at("name"), json.at("rows"), json.at("columns"), json.at("strata"), json.at("counts"), json.at("notes")};
}

}  // namespace ergodic::table
