#pragma once

#include <string>
#include <vector>

#include "lib/io/text_file.h"
#include "lib/run/options.h"
#include "lib/table/table.h"

namespace ergodic::table {

/// How to read files of tables: a matrix, a line per cell, or a line per observation.
struct Reading {
  void declare(Options& options);

  std::vector<Table> read(const TextFile& file) const;

  std::string labels = "auto";
  std::string totals = "auto";

  // The names of columns.
  std::string row;
  std::string column;
  std::string stratum;
  std::string count;
  std::string by;
};

}  // namespace ergodic::table
