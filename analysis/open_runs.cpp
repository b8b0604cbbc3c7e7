#include "analysis/open_runs.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "analysis/workers.h"
#include "lib/core/error.h"
#include "lib/core/names.h"
#include "lib/core/text.h"
#include "lib/io/foreign_draws.h"
#include "lib/io/posix_file.h"
#include "lib/io/run_reader.h"

namespace ergodic {
namespace {

/// Some chains of a foreign run, with its variables in another order.
class Selection final : public ForeignDraws {
 public:
  Selection(std::unique_ptr<RunData> run, const std::vector<std::string>& variables, std::vector<size_t> places,
            std::vector<i64> chains)
      : run_(std::move(run)), places_(std::move(places)), chains_(std::move(chains)) {
    describe(variables, std::ssize(chains_), run_->progress[0].draws);
    name = run_->name;
    notes = run_->notes;
  }

  Draws read(size_t point, size_t variable) const override {
    Draws draws = run_->read(point, places_[variable]);
    for (i64 i = 0; i < info.chains; ++i) {
      if (chains_[i] != i) std::ranges::copy(draws.chain(chains_[i]), draws.chain(i).begin());
    }
    draws.chains = info.chains;
    draws.values.resize(draws.chains * draws.length);
    return draws;
  }

  std::string chain_name(i64 chain) const override { return run_->chain_name(chains_[chain]); }
  std::string draw_name(i64 chain, i64 draw) const override { return run_->draw_name(chains_[chain], draw); }

 private:
  std::unique_ptr<RunData> run_;
  std::vector<size_t> places_;
  std::vector<i64> chains_;
};

std::vector<size_t> places_in(const RunData& run, const RunData& first) {
  std::vector<size_t> places(first.info.variables.size());
  std::iota(places.begin(), places.end(), 0);
  if (run.info.variables == first.info.variables) return places;
  for (const auto& [has, lacks] : {std::pair(&run, &first), std::pair(&first, &run)}) {
    Names names;
    for (const std::string& name : lacks->info.variables) names.add(name);
    for (size_t i = 0; i < has->info.variables.size(); ++i) {
      const auto place = names.find(has->info.variables[i]);
      if (!place)
        refuse("'{}' has the variable '{}', but '{}' has not, so they cannot be pooled", has->name,
               has->info.variables[i], lacks->name);
      if (has == &first) places[i] = *place;
    }
  }
  return places;
}

/// Equal for chains that repeat each other, even if one goes on for longer. If its first draws could agree by chance,
/// it covers all draws, and `is_telling` is false.
struct Fingerprint {
  size_t hash = 0;
  bool is_telling = false;
};

std::vector<Fingerprint> fingerprints_of(const RunData& run, std::span<const size_t> places) {
  constexpr size_t kFirstDraws = 50;
  const auto mix = [](size_t& hash, std::span<const double> values) {
    hash = hash * 1'000'003 +
           std::hash<std::string_view>()({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  };
  std::vector<Fingerprint> prints(run.info.chains);
  std::vector<size_t> of_all_draws(prints.size());
  for (const size_t place : places.first(std::min<size_t>(places.size(), 8))) {
    const Draws draws = run.read(0, place);
    for (i64 chain = 0; chain < draws.chains; ++chain) {
      if (prints[chain].is_telling) continue;
      const auto first = draws.chain(chain).first(std::min<size_t>(draws.length, kFirstDraws));
      mix(prints[chain].hash, first);
      prints[chain].is_telling = std::ranges::all_of(first, [](double x) { return std::isfinite(x); }) &&
                                 std::set(first.begin(), first.end()).size() >= 12 &&
                                 std::ranges::any_of(first, [](double x) { return x != std::floor(x); });
      if (!prints[chain].is_telling) mix(of_all_draws[chain], draws.chain(chain));
    }
    if (std::ranges::all_of(prints, &Fingerprint::is_telling)) break;
  }
  for (size_t chain = 0; chain < prints.size(); ++chain) {
    if (!prints[chain].is_telling) prints[chain].hash = of_all_draws[chain];
  }
  return prints;
}

/// A chain whose values are not telling is dropped only with a whole run that repeats another.
Runs reconcile(Runs runs) {
  const std::vector<std::string> variables = runs.front()->info.variables;
  std::vector<std::vector<size_t>> places;
  for (const auto& run : runs) {
    check_analysable(double(run->info.chains) * double(run->progress[0].draws));
    places.push_back(places_in(*run, *runs.front()));
  }
  std::vector<size_t> longest_first(runs.size());
  std::iota(longest_first.begin(), longest_first.end(), 0);
  std::ranges::stable_sort(longest_first, std::greater(), [&](size_t i) { return runs[i]->progress[0].draws; });

  std::set<size_t> chains_seen;
  std::set<std::vector<size_t>> runs_seen;
  std::vector<std::string> dropped;
  for (const size_t i : longest_first) {
    const auto prints = fingerprints_of(*runs[i], places[i]);
    std::vector<size_t> hashes(prints.size());
    std::ranges::transform(prints, hashes.begin(), &Fingerprint::hash);
    const bool is_new_run = runs_seen.insert(hashes).second;
    std::vector<i64> kept;
    for (i64 chain = 0; chain < std::ssize(prints); ++chain) {
      if (is_new_run && (!prints[chain].is_telling || chains_seen.insert(hashes[chain]).second)) {
        kept.push_back(chain);
      } else {
        dropped.push_back(fmt::format("chain {} of '{}'", runs[i]->chain_name(chain), runs[i]->name));
      }
    }
    runs[i] =
        kept.empty() ? nullptr : std::make_unique<Selection>(std::move(runs[i]), variables, std::move(places[i]), kept);
  }
  std::erase(runs, nullptr);
  if (!dropped.empty())
    runs.front()->notes.push_back({"duplicate-run", "left out chains that repeat others: " + format_list(dropped, 4)});
  return runs;
}

}  // namespace

Runs open_runs(const std::vector<std::string>& paths) {
  allow_many_open_files();
  Runs runs;
  for (const std::filesystem::path path : paths) {
    if (!hdf5::is_hdf5(path) && path.extension() != ".h5" && path.extension() != ".nc") {
      std::ranges::move(read_csv_draws(path), std::back_inserter(runs));
    } else {
      runs.push_back(is_foreign_hdf5(path) ? open_netcdf_draws(path) : std::make_unique<RunReader>(path));
    }
  }
  const bool are_foreign = std::ranges::all_of(runs, [](const auto& run) { return run->info.model == kForeignModel; });
  return are_foreign ? reconcile(std::move(runs)) : std::move(runs);
}

}  // namespace ergodic
