#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/io/csv.h"
#include "lib/markov/chain.h"
#include "lib/run/options.h"

namespace ergodic::markov {

/// How to read a dense matrix, a list of edges or a Matrix Market file.
struct Reading {
  void declare(Options& options);

  /// Any square matrix without negative entries. In a graph, an edge that is listed once goes both ways.
  Chain read(const TextFile& file, bool is_graph) const;

  std::string format = "auto";
  std::string labels = "auto";
  bool by_columns = false;
  bool normalize = false;
};

/// A number, a fraction or a percentage.
std::optional<double> entry_of(const CsvRow& row, size_t column);

}  // namespace ergodic::markov
