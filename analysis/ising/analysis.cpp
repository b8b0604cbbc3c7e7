#include "analysis/ising/analysis.h"

#include <fmt/format.h>

#include "analysis/ising/log_partition.h"
#include "analysis/ising/quantities.h"
#include "analysis/ising/scan.h"
#include "analysis/text_table.h"
#include "lib/ising/flat/ladder.h"
#include "lib/ising/observer.h"
#include "lib/ising/path.h"

namespace ergodic::ising {
namespace {

double tally_of(const Pool& pool, Ladder::Tallied what) {
  double sum = 0;
  for (const auto& [run, point, discarded] : pool.sources) {
    for (i64 chain = 0; chain < run->info.chains && !run->tallies.empty(); ++chain)
      sum += run->tallies_of(point, chain)[what];
  }
  return sum;
}

void add_tempering(Summary& summary) {
  TextRows rows = {{"size", "beta", "swap rate with the next", "round trips"}};
  bool is_in_ladder = false;
  for (PointSummary& point : summary.points) {
    const double tried = tally_of(point.pool, Ladder::kSwapsTried);
    if (const bool is_first = !std::exchange(is_in_ladder, tried > 0); tried > 0) {
      const double rate = tally_of(point.pool, Ladder::kSwapsAccepted) / tried;
      const auto trips = i64(tally_of(point.pool, Ladder::kRoundTrips));
      point.figures["swap_rate"] = rate;
      if (is_first) point.figures["round_trips"] = trips;
      rows.push_back({point.parameters.at("size"), point.parameters.at("beta").dump(), fmt::format("{:.3f}", rate),
                      is_first ? std::to_string(trips) : ""});
      if (rate < 0.05)
        point.warnings.push_back(
            {"few-swaps", "", "few swaps with the next beta succeed; put more betas between them"});
    }
  }
  if (rows.size() > 1) summary.findings_text += "\nTempering\n\n" + to_columns(rows);
}

std::vector<std::string> target_names(const RunInfo& run) {
  auto names = run.variables;
  names.insert(names.end(), kDerivedNames.begin(), kDerivedNames.end());
  if (run.variables.size() > kStructureFactor) names.emplace_back("correlation_length");
  if (run.settings.value("log-partition", Json()) == true) names.emplace_back("log_partition");
  return names;
}

}  // namespace

ModelAnalysis model_analysis() {
  const auto add_to_point = [](PointSummary& point) {
    if (is_on_a_path(point.parameters)) return;
    add_quantities(point);
    if (const double clusters = tally_of(point.pool, Ladder::kClusters); clusters > 0) {
      point.figures["clusters"] = clusters;
      point.figures["mean_cluster_size"] = tally_of(point.pool, Ladder::kClusterSites) / clusters;
    }
  };
  const auto add_to_summary = [](const Questions& questions, Summary& summary) {
    add_tempering(summary);
    add_scans(questions, summary);
    add_log_partition(summary);
    std::erase_if(summary.points, [](const PointSummary& point) { return is_on_a_path(point.parameters); });
  };
  return {.target_names = target_names,
          .add_to_point = add_to_point,
          .add_to_summary = add_to_summary,
          .meets_target = path_meets_target,
          .serves_others = is_on_a_path,
          .has_bounded_variables = true,
          .tallies_are_sums = false,
          .reweights = true};
}

}  // namespace ergodic::ising
