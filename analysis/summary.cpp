#include "analysis/summary.h"

#include <algorithm>
#include <map>

#include "analysis/answers.h"
#include "analysis/model_analysis.h"
#include "analysis/reliability.h"
#include "analysis/workers.h"
#include "lib/core/error.h"
#include "lib/parallel/world.h"

namespace ergodic {
namespace {

PointSummary describe(Pool pool) {
  if (std::ranges::any_of(pool.sources, &Source::total_draws)) {
    std::erase_if(pool.sources, [](const Source& source) { return source.total_draws() == 0; });
  }
  const Source shortest = std::ranges::min(pool.sources, {}, &Source::draws);
  PointSummary summary;
  summary.parameters = shortest.run->info.parameters[shortest.point];
  summary.choices = shortest.run->info.choices[shortest.point];
  summary.draws = shortest.draws();
  if (shortest.progress().warmup != Progress::kUndecided) summary.warmup = shortest.progress().warmup;
  for (const Source& source : pool.sources) {
    summary.chains += source.run->info.chains;
    summary.total_draws += source.total_draws();
    for (const auto& [code, message] : source.run->notes) summary.warnings.push_back({code, "", message});
  }
  pool.warn_of_duplicates(summary.warnings);
  summary.pool = std::move(pool);
  return summary;
}

void check_target(PointSummary& summary) {
  const Source& source = summary.pool.sources.front();
  const Json target = source.run->info.limits.value("target-error", Json());
  if (target.is_null() || source.progress().finished == 0 || summary.pool.sources.size() > 1 || source.discarded > 0)
    return;
  const Estimate* estimate = summary.find(target.at("name").get<std::string>());
  const double wanted = target.at("error");
  if (estimate == nullptr || meets_target(*estimate, wanted)) return;
  summary.warnings.push_back(
      {"target-not-met", estimate->name,
       fmt::format("the cap of {} draws came before a reliable error of {}; use --resume with a larger --draws",
                   summary.draws, wanted)});
}

/// Fills in the points. False on the ranks that only help.
bool estimate(std::vector<PointSummary>& points, const Questions& questions, Workers workers) {
  const RunInfo& info = points.front().pool.info();
  const ModelAnalysis model = ModelAnalysis::of(info.model);
  const auto selected = selected_variables(info, questions);
  const auto used = used_variables(info, questions);
  std::vector<size_t> variables;
  for (size_t i = 0; i < selected.size(); ++i) {
    if (selected[i] || used[i] || model.add_to_point) variables.push_back(i);
  }
  const auto all = diagnose_all(points, variables, questions.superchains, workers);
  if (workers.ranks != nullptr && !workers.ranks->is_root()) return false;
  auto figures = all.begin();
  for (PointSummary& point : points) {
    for (const size_t variable : variables) {
      point.estimates.push_back({info.variables[variable], figures->mean, figures->mcse_mean, true, *figures});
      judge_variable(point.estimates.back(), point, {model.has_bounded_variables, questions.superchains > 0});
      ++figures;
    }
    if (model.tallies_are_sums && questions.discard == 0) point.averages = averages_of(point.pool);
    if (model.add_to_point) model.add_to_point(point);
    add_answers(questions, point);
  }
  return true;
}

void check_questions(const PointSummary& point, const Questions& questions) {
  if (questions.discard > 0 && point.total_draws == 0) refuse("--discard {} leaves no draws", questions.discard);
  if (questions.superchains > 0 &&
      (point.chains % questions.superchains != 0 || point.chains == questions.superchains)) {
    refuse("--superchains: {} chains cannot form {} equal groups of several", point.chains, questions.superchains);
  }
}

std::vector<PointSummary> pool_points(std::span<const RunData* const> runs, const Questions& questions,
                                      Summary& summary) {
  const RunInfo& first = runs.front()->info;
  const ModelAnalysis model = ModelAnalysis::of(first.model);
  std::vector<Pool> pools;
  std::map<std::string, size_t> pool_by_parameters;
  for (const RunData* run : runs) {
    const RunInfo& info = run->info;
    if (info.model != first.model || info.variables != first.variables ||
        (model.tallies_are_sums && info.tallies != first.tallies)) {
      refuse("'{}' and '{}' cannot be pooled: they hold different models or variables", runs.front()->name, run->name);
    }
    if (info.model != kForeignModel && std::ranges::count(summary.seeds, info.seed) == 0)
      summary.seeds.push_back(info.seed);
    for (size_t point = 0; point < info.points(); ++point) {
      const auto [entry, is_new] = pool_by_parameters.try_emplace(dumped(info.parameters[point]), pools.size());
      if (is_new) pools.emplace_back();
      const bool keeps_all = model.serves_others && model.serves_others(info.parameters[point]);
      pools[entry->second].add({run, point, keeps_all ? 0 : questions.discard});
      summary.finished = summary.finished && run->progress[point].finished != 0;
    }
  }
  std::vector<PointSummary> points;
  for (Pool& pool : pools) {
    const PointSummary& point = points.emplace_back(describe(std::move(pool)));
    check_questions(point, questions);
  }
  return points;
}

}  // namespace

const Estimate* PointSummary::find(std::string_view name) const {
  const auto found = std::ranges::find(estimates, name, &Estimate::name);
  return found == estimates.end() ? nullptr : &*found;
}

Summary summarize(std::span<const RunData* const> runs, const Questions& questions, Workers workers) {
  Summary summary;
  const RunInfo& info = runs.front()->info;
  summary.model = info.model;
  summary.settings = info.settings;
  const ModelAnalysis model = ModelAnalysis::of(info.model);
  if (!model.reweights && !questions.reweight.empty()) refuse("--reweight is for Ising runs");
  summary.points = pool_points(runs, questions, summary);
  if (!estimate(summary.points, questions, workers)) return {};
  if (model.add_to_summary) model.add_to_summary(questions, summary);
  std::ranges::for_each(summary.points, check_target);
  if (questions.select.empty()) return summary;

  const auto selected = selected_variables(info, questions);
  std::map<std::string_view, bool> is_shown;
  for (size_t i = 0; i < selected.size(); ++i) is_shown[info.variables[i]] = selected[i];
  const auto is_hidden = [&](const std::string& name) { return is_shown.contains(name) && !is_shown[name]; };
  for (PointSummary& point : summary.points) {
    std::erase_if(point.estimates, [&](const Estimate& estimate) { return is_hidden(estimate.name); });
    std::erase_if(point.warnings, [&](const Warning& warning) { return is_hidden(warning.variable); });
  }
  return summary;
}

PointSummary summarize_point(const Source& source) {
  std::vector points = {describe({{source}})};
  estimate(points, {}, {});
  return std::move(points.front());
}

}  // namespace ergodic
