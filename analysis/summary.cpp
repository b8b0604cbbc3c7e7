#include "analysis/summary.h"

#include <algorithm>
#include <map>

#include "analysis/model_analysis.h"
#include "analysis/reliability.h"
#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/parallel/resources.h"

namespace ergodic {
namespace {

PointSummary describe(Pool pool) {
  if (std::ranges::any_of(pool.sources, &Source::total_draws)) {
    std::erase_if(pool.sources, [](const Source& source) { return source.total_draws() == 0; });
  }
  const Source& shortest =
      *std::ranges::min_element(pool.sources, {}, [](const Source& s) { return s.progress().draws; });
  PointSummary summary;
  summary.parameters = shortest.run->info.parameters[shortest.point];
  summary.choices = shortest.run->info.choices[shortest.point];
  summary.draws = shortest.progress().draws;
  if (shortest.progress().warmup != Progress::kUndecided) summary.warmup = shortest.progress().warmup;
  for (const Source& source : pool.sources) {
    summary.chains += source.run->info.chains;
    summary.total_draws += source.total_draws();
  }
  pool.warn_of_duplicates(summary.warnings);
  return summary;
}

void check_target(const Source& source, PointSummary& summary) {
  const Json target = source.run->info.limits.value("target-error", Json());
  if (target.is_null() || source.progress().finished == 0) return;
  const Estimate* estimate = summary.find(target.at("name").get<std::string>());
  const double wanted = target.at("error");
  if (estimate == nullptr || meets_target(*estimate, wanted)) return;
  summary.warnings.push_back(
      {"target-not-met", estimate->name,
       fmt::format("the cap of {} draws came before a reliable error of {}; use --resume with a larger --draws",
                   summary.draws, wanted)});
}

PointSummary summarize_pool(const Pool& pool) {
  PointSummary summary = describe(pool);
  const RunInfo& info = pool.sources.front().run->info;
  const double memory = usable_memory();
  if (const double needed = kAnalysisBytesPerDraw * double(summary.total_draws); needed > memory) {
    refuse("analysing {} draws of one point needs {} of memory, but there is {}", summary.total_draws,
           format_bytes(needed), format_bytes(memory));
  }
  const ModelAnalysis model = ModelAnalysis::of(info.model);
  Jackknife jackknife;
  for (size_t variable = 0; variable < info.variables.size(); ++variable) {
    const auto groups = pool.read(variable);
    const Diagnostics figures = diagnose(groups);
    summary.estimates.push_back({info.variables[variable], figures.mean, figures.mcse_mean, true, figures});
    judge_variable(summary.estimates.back(), summary, model.has_bounded_variables);
    if (model.add_to_point) jackknife.add_variable(groups, figures.mean);
  }
  if (model.tallies_are_sums) summary.averages = averages_of(pool);
  if (model.add_to_point) model.add_to_point(pool, jackknife, summary);
  return summary;
}

}  // namespace

const Estimate* PointSummary::find(std::string_view name) const {
  const auto found = std::ranges::find(estimates, name, &Estimate::name);
  return found == estimates.end() ? nullptr : &*found;
}

Summary summarize(std::span<const RunData* const> runs, const Questions& questions) {
  Summary summary;
  summary.settings = runs.front()->info.settings;
  summary.model = runs.front()->info.model;
  std::vector<Pool> pools;
  std::map<std::string, size_t> pool_by_parameters;
  for (const RunData* run : runs) {
    const RunInfo& info = run->info;
    if (info.model != summary.model || info.variables != runs.front()->info.variables ||
        (info.tallies != runs.front()->info.tallies && ModelAnalysis::of(info.model).tallies_are_sums)) {
      refuse("the files cannot be pooled: they hold different models or variables");
    }
    if (info.model != kForeignModel && std::ranges::count(summary.seeds, info.seed) == 0)
      summary.seeds.push_back(info.seed);
    for (size_t point = 0; point < info.points(); ++point) {
      const auto [entry, is_new] = pool_by_parameters.try_emplace(dumped(info.parameters[point]), pools.size());
      if (is_new) pools.emplace_back();
      pools[entry->second].add({run, point});
      summary.finished = summary.finished && run->progress[point].finished != 0;
    }
  }
  for (const Pool& pool : pools) summary.points.push_back(summarize_pool(pool));
  const ModelAnalysis model = ModelAnalysis::of(summary.model);
  if (summary.model != "ising" && !questions.reweight.empty()) refuse("--reweight is for Ising runs");
  if (model.add_to_summary) model.add_to_summary(pools, questions, summary);
  // Points that only serve others come last, and have been taken out.
  for (size_t point = 0; point < summary.points.size() && runs.size() == 1; ++point)
    check_target(pools[point].sources.front(), summary.points[point]);
  return summary;
}

PointSummary summarize_point(const RunData& run, size_t point) { return summarize_pool({{{&run, point}}}); }

std::vector<std::string> estimate_names(const RunInfo& run) {
  auto names = run.variables;
  if (const auto derived_names = ModelAnalysis::of(run.model).derived_names)
    std::ranges::copy(derived_names(run), std::back_inserter(names));
  return names;
}

}  // namespace ergodic
