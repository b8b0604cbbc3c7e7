#pragma once

#include <memory>
#include <optional>

#include "lib/run/model.h"
#include "lib/table/pivot.h"

// One chain of each sampler. Both record the statistic, and keep the Tallies.
namespace ergodic::table {

/// A step is an independent table.
std::unique_ptr<Chains> make_direct_chain(const Fiber& fiber, const Statistic& statistic, const Seed& seed, i64 chain);

/// A step is a proposal, and the chain starts at the observed table.
///
/// With `serial_length`, it starts there again after a uniform number of that many draws. Since the chain is
/// reversible, the observed table then stands at a random place in one run of it (Besag and Clifford 1989).
std::unique_ptr<Chains> make_pivot_chain(const Fiber& fiber, const Statistic& statistic, const Pivots& pivots,
                                         const Seed& seed, i64 chain, std::optional<i64> serial_length);

i64 pivot_state_bytes(const Fiber& fiber);

/// The statistics of some tables from the null law, outside any run and always the same.
std::vector<double> draw_statistics(const Table& table, const std::string& statistic_name, i64 count);

}  // namespace ergodic::table
