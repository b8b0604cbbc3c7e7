#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/p_value.h"
#include "analysis/pool.h"
#include "lib/table/table.h"

namespace ergodic::table {

struct CellShare {
  Table::Place place;
  i64 count = 0;
  double fitted = 0;
  double share = 0;  ///< of X2, or for the other statistics of G2
};

struct TestSummary {
  Table table;
  Pool pool;
  std::string statistic;
  std::string method;
  std::string kind;  ///< of the p-value: exact, valid or estimate
  double observed = 0;
  double pearson = 0;
  double g2 = 0;
  i64 degrees_of_freedom = 0;
  PValue p;
  double asymptotic_p = 1;
  double holm = 1;
  double benjamini_hochberg = 1;
  std::vector<CellShare> cells;  ///< those that contribute most
  std::vector<Warning> warnings;
};

struct Summary {
  std::vector<u64> seeds;
  bool finished = true;
  std::vector<TestSummary> tests;
};

/// Pools the tests of equal tables over the runs.
Summary summarize(std::span<const RunData* const> runs);

PValue p_value_of(const Pool& pool);

}  // namespace ergodic::table
