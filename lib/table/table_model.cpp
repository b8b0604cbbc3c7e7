#include "lib/table/table_model.h"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/io/digest.h"
#include "lib/table/direct.h"
#include "lib/table/enumeration.h"
#include "lib/table/table_chains.h"
#include "lib/table/tallies.h"

namespace ergodic::table {

struct TableModel::Test {
  bool needs_chain(const std::string& sampler) const { return sampler == "pivot" || !fiber.is_complete(); }

  Table table;
  Fiber fiber{table};
};

namespace {

constexpr size_t kMostTables = 100'000;
constexpr i64 kCheapBudget = 1'200'000;
constexpr i64 kLargestBudget = 40'000'000;

/// Enough proposals to move every cell about twice.
i64 proposals_per_table(const Fiber& fiber) { return std::max<i64>(4, 2 * fiber.degrees_of_freedom); }

double proposal_time(const Fiber& fiber) { return fiber.is_complete() ? 40 : 100; }

class TablePoint final : public Point {
 public:
  TablePoint(const TableModel::Test& test, const std::string& statistic, std::optional<i64> serial_length,
             const PointContext& context)
      : test_(test),
        statistic_name_(statistic),
        statistic_(test.fiber, Statistic::kind_of(statistic)),
        seed_(context.seed),
        chains_(context.chains),
        serial_length_(serial_length),
        choices_(context.choices.is_null() ? context.findings : context.choices) {}

  Json parameters() const override {
    Json parameters = to_parameters(test_.table);
    parameters["statistic"] = statistic_name_;
    return parameters;
  }

  Json choices() const override { return choices_; }
  i64 default_thin() const override { return uses("pivot") ? proposals_per_table(test_.fiber) : 1; }
  double updates_per_step() const override { return 1; }
  i64 draw_limit(i64 asked) const override { return uses("exact") ? 0 : asked; }
  bool needs_warmup() const override { return uses("pivot") && !serial_length_; }

  Division division() const override {
    if (uses("exact")) return {.chains_per_batch = chains_};
    if (uses("direct")) return {.memory_bytes = 2000, .step_time = DirectSampler::time_for(test_.fiber)};
    const i64 bytes = pivot_state_bytes(test_.fiber);
    return {.state_bytes = bytes, .memory_bytes = double(bytes), .step_time = proposal_time(test_.fiber)};
  }

  std::unique_ptr<Chains> make_chains(Range chains, Group& /*sharers*/) override {
    if (!uses("exact") && !std::exchange(is_prepared_, true)) {
      statistic_.tabulate();
      if (uses("pivot")) pivots_.emplace(test_.fiber);
    }
    if (!pivots_) return make_direct_chain(test_.fiber, statistic_, seed_, chains.first);
    return make_pivot_chain(test_.fiber, statistic_, *pivots_, seed_, chains.first, serial_length_);
  }

 private:
  bool uses(const char* sampler) const { return choices_.at("sampler") == sampler; }

  const TableModel::Test& test_;
  std::string statistic_name_;
  Statistic statistic_;
  std::optional<Pivots> pivots_;
  bool is_prepared_ = false;
  Seed seed_;
  i64 chains_;
  std::optional<i64> serial_length_;
  Json choices_;
};

/// A million if they come at once; else fewer, down to 10,000.
i64 samples_for(double time) {
  if (time < 60) return 1'000'000;
  return time < 2e4 ? 100'000 : 10'000;
}

/// Many tests share the time, but each keeps enough samples for an adjusted p-value to reach 0.01.
i64 default_samples(const std::vector<double>& table_times) {
  const i64 shared = samples_for(std::accumulate(table_times.begin(), table_times.end(), 0.0));
  return std::clamp(100 * std::ssize(table_times), shared, samples_for(std::ranges::max(table_times)));
}

}  // namespace

void TableModel::declare(Options& options, Plan& plan) {
  options.option({"samples", "N", "tables to draw in all (default: 1e4 to 1e6, by their cost)"}, plan.samples,
                 count_between(1, 1'000'000'000'000'000));
  options.instead_of("draws");
  options.setting({"statistic", "NAME", "pearson (default), g2 or fisher"}, statistic_,
                  one_of({"pearson", "g2", "fisher"}));
  options.setting({"sampler", "NAME", "auto (default), exact, direct or pivot"}, sampler_,
                  one_of({"auto", "exact", "direct", "pivot"}));
  options.setting_flag("besag-clifford", "run one pivot chain through the observed table, for an exactly valid p",
                       is_serial_);
}

void TableModel::prepare(std::vector<Table> tables, Plan& plan, Json& settings) {
  if (tables.size() > kMostTables) refuse("there are {} tables; the limit is {}", tables.size(), kMostTables);
  if (is_serial_) {
    if (sampler_ != "auto" && sampler_ != "pivot") refuse("--besag-clifford needs --sampler pivot");
    if (plan.target) refuse("--besag-clifford needs a fixed length; use --samples in place of --target-error");
    sampler_ = "pivot";
    settings["chains"] = plan.chains = 1;
  }
  is_thinned_ = plan.thin.value_or(1) > 1;

  std::string contents;
  std::vector<double> table_times;
  for (Table& table : tables) {
    contents += Json{table.rows.size(), table.columns.size(), table.counts}.dump();
    const Test& test = *tests_.emplace_back(std::make_shared<Test>(Test{std::move(table)}));
    const Fiber& fiber = test.fiber;
    table_times.push_back(test.needs_chain(sampler_) ? proposal_time(fiber) * double(proposals_per_table(fiber))
                                                     : DirectSampler::time_for(fiber));
  }
  settings[std::string(kContentsOf) + "the table"] = digest_of(contents);
  plan.default_draws = ceil_div(default_samples(table_times), plan.chains);
  plan.most_samples_for_target = 1'000'000'000'000;
  most_kept_ = ceil_div(std::clamp<i64>(1'000'000 / i64(tests_.size()), 100, 8000), plan.chains);
  if (is_serial_) settings["samples"] = serial_length_ = plan.draw_limit();
}

std::optional<double> TableModel::enumerate(const Fiber& fiber) const {
  const Statistic statistic(fiber, Statistic::kind_of(statistic_));
  const i64 budget = std::clamp(10 * kCheapBudget / std::ssize(tests_), kCheapBudget / 10, kCheapBudget);
  if (const auto p = exact_p_value(fiber, statistic, budget); p || sampler_ != "exact") return p;
  static std::mutex one_at_a_time;  // for the memory that it takes
  const std::lock_guard lock(one_at_a_time);
  return exact_p_value(fiber, statistic, kLargestBudget);
}

Json TableModel::investigate(const Seed& seed) const {
  const Test& test = *tests_[seed.point];
  if (sampler_ == "auto" || sampler_ == "exact" || test.fiber.blocks.empty()) {
    if (const auto p = enumerate(test.fiber)) return {{"sampler", "exact"}, {"p_value", *p}};
  }
  if (sampler_ == "exact")
    refuse("'{}' has too many tables with its margins to enumerate; use --sampler auto", test.table.name);
  if (sampler_ == "direct" && !test.fiber.is_complete())
    refuse("'{}' has structural zeros, which --sampler direct cannot keep; use --sampler auto", test.table.name);
  return {{"sampler", test.needs_chain(sampler_) ? "pivot" : "direct"}};
}

std::unique_ptr<Point> TableModel::make_point(const PointContext& context) const {
  auto point = std::make_unique<TablePoint>(*tests_[context.seed.point], statistic_, serial_length_, context);
  if (is_thinned_ && point->choices().at("sampler") == "direct") {
    refuse("--thin is for --sampler pivot; these tables are drawn independently");
  }
  return point;
}

Json TableModel::tallies() const {
  return Tallies<double>::sizes(
      std::ranges::any_of(tests_, [&](const auto& test) { return test->needs_chain(sampler_); }));
}

}  // namespace ergodic::table
