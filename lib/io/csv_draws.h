#pragma once

#include <filesystem>
#include <vector>

#include "lib/io/run_data.h"

namespace ergodic {

/// Draws from a table with the columns `chain`, `draw` and one per variable, its rows in any order.
class CsvDraws final : public RunData {
 public:
  explicit CsvDraws(const std::filesystem::path& path);

  Draws read(size_t /*point*/, size_t variable) const override { return draws_[variable]; }

 private:
  std::vector<Draws> draws_;
};

}  // namespace ergodic
