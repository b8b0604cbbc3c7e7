#include "analysis/table/summary.h"

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <map>
#include <numeric>

#include "analysis/ess.h"
#include "lib/core/error.h"
#include "lib/table/statistic.h"
#include "lib/table/tallies.h"

namespace ergodic::table {
namespace {

constexpr size_t kCellsShown = 5;
constexpr double kLeastExactP = 1e-290;

using StoredTallies = Tallies<const double>;

std::string sampler_of(const Source& source) { return source.run->info.choices[source.point].at("sampler"); }

/// What one run adds to a p-value.
struct Evidence {
  double tables = 0;
  double extreme = 0;
  double effective = 0;
  bool has_mixed = true;
};

/// The variance of the mean of all draws, from their sums in full batches.
double variance_of_mean(const Source& source, std::span<const double> (StoredTallies::*sums)() const) {
  const i64 tables = source.progress().draws;
  const i64 size = StoredTallies::batch_size(tables);
  Draws means{source.run->info.chains, tables / size};
  for (i64 chain = 0; chain < means.chains; ++chain) {
    const StoredTallies tallies{source.run->tallies_of(source.point, chain)};
    std::ranges::transform((tallies.*sums)().first(means.length), means.chain(chain).begin(),
                           [&](double sum) { return sum / double(size); });
  }
  const double batches = std::min(effective_sample_size(Series::halves(means)), double(means.values.size()));
  // Widened as Student's t is, since it rests on few batches.
  return variance_of(means.values) / std::max(batches - 3, 1.0) * double(means.length * size) / double(tables);
}

void judge_chains(const Source& source, Evidence& evidence) {
  const i64 chains = source.run->info.chains;
  double sum = 0;
  double squares = 0;
  for (i64 chain = 0; chain < chains; ++chain) {
    const StoredTallies tallies{source.run->tallies_of(source.point, chain)};
    sum = std::accumulate(tallies.statistic_by_batch().begin(), tallies.statistic_by_batch().end(), sum);
    squares += tallies.squares();
    evidence.has_mixed = evidence.has_mixed && tallies.moves() >= 25;
  }
  const auto all = double(source.total_draws());
  const double variance = squares / all - sum / all * sum / all;
  // If the chains move and the statistic does not, all tables tie.
  const double of_statistic =
      variance > 1e-12 * squares / all ? variance / variance_of_mean(source, &StoredTallies::statistic_by_batch) : all;
  const double share = evidence.extreme / evidence.tables;
  const double of_share = share * (1 - share) / variance_of_mean(source, &StoredTallies::extreme_by_batch);
  evidence.effective = PValue::from_chains(evidence.extreme, evidence.tables, of_share, of_statistic).effective;
  evidence.has_mixed =
      evidence.has_mixed && source.progress().draws >= 32 && of_statistic >= std::max(400.0, 25 * double(chains));
}

Evidence evidence_of(const Source& source) {
  const RunInfo& info = source.run->info;
  const i64 asked = info.limits.value("samples", source.total_draws());
  const i64 surplus = source.total_draws() - asked;
  const i64 left_out = surplus > 0 && surplus < info.chains ? surplus : 0;
  Evidence evidence{double(source.total_draws() - left_out)};
  for (i64 chain = 0; chain < info.chains; ++chain) {
    const StoredTallies tallies{source.run->tallies_of(source.point, chain)};
    evidence.extreme += tallies.extreme() - (chain < info.chains - left_out ? 0 : tallies.last_is_extreme());
  }
  evidence.effective = evidence.tables;
  if (sampler_of(source) == "pivot" && evidence.tables > 0) judge_chains(source, evidence);
  return evidence;
}

/// A p-value is valid if it comes from a fixed number of tables that are exchangeable with the observed one.
std::string kind_of(const Pool& pool) {
  const auto is_fixed_and_independent = [](const Source& source) {
    return sampler_of(source) == "direct" && source.run->info.limits.at("target-error").is_null();
  };
  const Source& first = pool.sources.front();
  const bool is_whole_serial_test = pool.sources.size() == 1 && first.progress().finished != 0 &&
                                    first.run->info.settings.value("besag-clifford", Json()) == true;
  return is_whole_serial_test || std::ranges::all_of(pool.sources, is_fixed_and_independent) ? "valid" : "estimate";
}

const Source* exact_source(const Pool& pool) {
  const auto found = std::ranges::find(pool.sources, "exact", sampler_of);
  return found == pool.sources.end() ? nullptr : &*found;
}

void describe_table(TestSummary& test) {
  const Fiber fiber(test.table);
  const Statistic pearson(fiber, Statistic::kPearson);
  const Statistic g2(fiber, Statistic::kG2);
  const Statistic tested(fiber, Statistic::kind_of(test.statistic));
  test.pearson = pearson.observed();
  test.g2 = g2.observed();
  test.observed = tested.value_of(tested.observed());
  test.degrees_of_freedom = fiber.degrees_of_freedom;
  const Statistic& chi_squared = test.statistic == "pearson" ? pearson : g2;
  if (fiber.degrees_of_freedom > 0) {
    test.asymptotic_p = boost::math::gamma_q(double(fiber.degrees_of_freedom) / 2, chi_squared.observed() / 2);
  }
  for (size_t index = 0; index < fiber.cells.size(); ++index) {
    const Cell& cell = fiber.cells[index];
    const double term = chi_squared.term(index, cell.count);
    if (term > 0)
      test.cells.push_back({test.table.place_of(cell.source), cell.count, cell.fitted, term / chi_squared.observed()});
  }
  std::ranges::stable_sort(test.cells, std::greater(), &CellShare::share);
  test.cells.resize(std::min(test.cells.size(), kCellsShown));
  test.cells.shrink_to_fit();
  for (const auto& note : test.table.notes) test.warnings.push_back({"input", "", note});
  for (const auto& note : fiber.notes)
    test.warnings.push_back({fiber.blocks.empty() ? "nothing-to-test" : "dropped", "", note});
}

void warn_of_doubts(TestSummary& test) {
  test.pool.warn_of_duplicates(test.warnings);
  if (test.p.draws == 0 && !test.p.reliable) {
    test.warnings.push_back({"too-few-draws", "p_value", "no tables have been drawn yet"});
  } else if (!test.p.reliable) {
    test.warnings.push_back(
        {"not-converged", "p_value",
         test.kind == "valid" ? "the chain has not mixed, so the test is valid but has little power; use more --samples"
                              : "the chains have not mixed; use more --samples, or a larger --thin"});
  }
  const Source& source = test.pool.sources.front();
  const Json target = source.run->info.limits.at("target-error");
  if (test.pool.sources.size() == 1 && !target.is_null() && source.progress().finished != 0 &&
      !test.p.meets(target.at("error"))) {
    test.warnings.push_back(
        {"target-not-met", "p_value", "the cap came before the target; use --resume with more --samples"});
  }
}

TestSummary summarize_test(const Pool& pool) {
  const Source& first = pool.sources.front();
  const Json& parameters = first.run->info.parameters[first.point];
  TestSummary test;
  test.table = from_parameters(parameters);
  test.pool = pool;
  test.statistic = parameters.at("statistic");
  test.method = std::ranges::count(pool.sources, "pivot", sampler_of) > 0 ? "pivot" : "direct";
  test.kind = kind_of(pool);
  if (exact_source(pool) != nullptr) test.method = test.kind = "exact";
  test.p = p_value_of(pool);
  describe_table(test);
  warn_of_doubts(test);
  return test;
}

}  // namespace

PValue p_value_of(const Pool& pool) {
  if (const Source* source = exact_source(pool)) {
    const double value = source->run->info.choices[source->point].at("p_value");
    return value >= kLeastExactP ? PValue::exact(value) : PValue{kLeastExactP, 0, {0, kLeastExactP}, true};
  }
  Evidence all;
  double variance = 0;  // of the number of extreme tables, over that for one table
  for (const Source& source : pool.sources) {
    const Evidence some = evidence_of(source);
    all.tables += some.tables;
    all.extreme += some.extreme;
    all.has_mixed = all.has_mixed && some.has_mixed;
    if (some.tables > 0) variance += some.tables * (some.tables / some.effective);
  }
  PValue p = PValue::simulated(all.extreme, all.tables, all.tables * (all.tables / variance));
  p.reliable = all.has_mixed && all.tables > 0;
  return p;
}

Summary summarize(std::span<const RunData* const> runs) {
  Summary summary;
  std::vector<Pool> pools;
  std::map<std::pair<std::string, i64>, size_t> pool_by_table;
  for (const RunData* run : runs) {
    const RunInfo& info = run->info;
    if (info.model != runs.front()->info.model) refuse("the files cannot be pooled: they hold different models");
    if (std::ranges::count(summary.seeds, info.seed) == 0) summary.seeds.push_back(info.seed);
    std::map<std::string, i64> seen;  // equal tables of one run are separate tests
    for (size_t point = 0; point < info.points(); ++point) {
      const Json& table = info.parameters[point];
      const std::string key =
          Json{table.at("statistic"), table.at("rows").size(), table.at("columns").size(), table.at("counts")}.dump();
      const auto [entry, is_new] = pool_by_table.try_emplace({key, seen[key]++}, pools.size());
      if (is_new) pools.emplace_back();
      pools[entry->second].add({run, point});
      summary.finished = summary.finished && run->progress[point].finished != 0;
    }
  }
  std::vector<double> p_values;
  p_values.reserve(pools.size());
  for (const Pool& pool : pools) p_values.push_back(summary.tests.emplace_back(summarize_test(pool)).p.value);
  const auto by_holm = holm(p_values);
  const auto by_rate = benjamini_hochberg(p_values);
  for (size_t i = 0; i < pools.size(); ++i) {
    summary.tests[i].holm = by_holm[i];
    summary.tests[i].benjamini_hochberg = by_rate[i];
  }
  return summary;
}

}  // namespace ergodic::table
