#include "analysis/ising/scan.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "analysis/groups.h"
#include "analysis/ising/critical_point.h"
#include "analysis/jackknife.h"
#include "analysis/text_summary.h"
#include "analysis/text_table.h"
#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/ising/ising_point.h"
#include "lib/ising/observer.h"
#include "lib/ising/path.h"
#include "lib/parallel/resources.h"

namespace ergodic::ising {
namespace {

constexpr int kCurvePoints = 101;

/// The points that differ only in beta.
struct Scan {
  System system;
  std::vector<size_t> points{};
  std::deque<Reweighting> stretches{};
  bool reliable = true;
};

std::string with_error(const Figure& figure) { return ergodic::with_error(figure.value, figure.error); }

Json to_json(const Figure& figure) { return {{"value", figure.value}, {"mcse", figure.error}}; }

class Scans {
 public:
  explicit Scans(Summary& summary) : summary_(summary) {
    for (size_t index = 0; index < summary.points.size(); ++index) {
      const PointSummary& point = summary.points[index];
      if (is_on_a_path(point.parameters) ||
          !(point.estimates[kEnergy].error > 0 && point.estimates[kAbsMagnetization].error > 0))
        continue;
      const System system = system_of(point.parameters);
      const auto key = std::tuple(system.lattice.sites(), system.lattice.name(), system.lattice.periodic, system.field);
      scans_.try_emplace(key, Scan{system}).first->second.points.push_back(index);
    }
    std::erase_if(scans_, [](const auto& entry) { return entry.second.points.size() < 2; });
    double least_size = std::numeric_limits<double>::infinity();
    for (const auto& [key, scan] : scans_) {
      for (const size_t index : scan.points) least_size = std::min(least_size, effective_size(index));
    }
    for (auto& [key, scan] : scans_) reweight(scan, std::min<i64>(64, Jackknife::blocks_for(least_size)));
  }

  void add_curves(const std::vector<double>& asked) {
    if (scans_.empty() && !asked.empty()) refuse("--reweight needs a scan of two or more betas");
    for (const auto& [key, scan] : scans_) {
      for (const double beta : asked) {
        if (std::ranges::any_of(scan.stretches, [&](const Reweighting& stretch) { return covers(stretch, beta); }))
          continue;
        refuse(
            "--reweight: at size {} no overlapping histograms lie on both sides of beta {}; sample more betas near it",
            scan.system.lattice.name(), beta);
      }
      for (const Reweighting& stretch : scan.stretches) add_curve(scan, stretch, asked);
    }
    if (!text_.empty()) summary_.findings_text += "\nReweighting\n\n" + text_;
  }

  /// For each family of lattices that differ only in scale.
  void add_crossings() {
    std::map<std::tuple<bool, std::vector<double>>, std::vector<const Scan*>> families;
    for (const auto& [key, scan] : scans_) {
      const Lattice& lattice = scan.system.lattice;
      if (scan.system.field != 0 || lattice.dimension() == 1) continue;
      std::vector<double> shape;
      for (const i64 side : lattice.sides) shape.push_back(double(side) / double(lattice.sides[0]));
      families[{lattice.periodic, shape}].push_back(&scan);
    }
    for (const auto& [shape, family] : families) {
      if (family.size() > 1) add_family(family);
    }
  }

 private:
  static bool covers(const Reweighting& stretch, double beta) {
    return stretch.least_beta() <= beta && beta <= stretch.most_beta();
  }

  double effective_size(size_t index) const {
    const auto& estimates = summary_.points[index].estimates;
    return std::min(estimates[kEnergy].diagnostics.value().ess_mean,
                    estimates[kAbsMagnetization].diagnostics.value().ess_mean);
  }

  void reweight(Scan& scan, i64 blocks) {
    const auto beta_of = [&](size_t index) { return summary_.points[index].parameters.at("beta").get<double>(); };
    std::ranges::sort(scan.points, {}, beta_of);
    double draws = 0;
    for (const size_t index : scan.points) draws += double(summary_.points[index].total_draws);
    const auto points = double(scan.points.size());
    if (32 * draws + 16 * points * (points + Reweighting::kMostBins) > usable_memory()) {
      text_ +=
          fmt::format("  size {}: too many draws or points to reweight in this memory\n", scan.system.lattice.name());
      return;
    }
    std::vector<ScanPoint> stretch;
    const auto end_stretch = [&] {
      if (stretch.size() > 1) scan.stretches.emplace_back(stretch, scan.system.lattice.sites(), blocks);
      stretch.clear();
    };
    std::vector<std::string> gaps;
    for (const size_t index : scan.points) {
      const auto& estimates = summary_.points[index].estimates;
      ScanPoint point{beta_of(index),
                      estimates[kEnergy].value,
                      estimates[kEnergy].diagnostics.value().sd,
                      effective_size(index),
                      joined(summary_.points[index].pool.read(kEnergy)),
                      joined(summary_.points[index].pool.read(kAbsMagnetization))};
      scan.reliable = scan.reliable && estimates[kEnergy].reliable && estimates[kAbsMagnetization].reliable;
      if (!stretch.empty() && !overlap(stretch.back(), point)) {
        gaps.push_back(fmt::format("{} to {}", stretch.back().beta, point.beta));
        summary_.findings["reweighting_gaps"].push_back(
            {{"size", scan.system.lattice.name()}, {"from", stretch.back().beta}, {"to", point.beta}});
        end_stretch();
      }
      stretch.push_back(std::move(point));
    }
    end_stretch();
    if (gaps.empty()) return;
    text_ += fmt::format("  size {}: none from beta {}, where the histograms do not overlap\n",
                         scan.system.lattice.name(), format_list(gaps, 4));
  }

  void add_curve(const Scan& scan, const Reweighting& stretch, const std::vector<double>& asked) {
    std::vector<double> betas;
    std::ranges::copy_if(asked, std::back_inserter(betas), [&](double beta) { return covers(stretch, beta); });
    for (int i = 0; i < kCurvePoints && asked.empty(); ++i) {
      betas.push_back(std::lerp(stretch.least_beta(), stretch.most_beta(), double(i) / (kCurvePoints - 1)));
    }
    if (betas.empty()) return;
    Json curve = parameters_of(scan.system);
    curve["beta"] = betas;
    curve["reliable"] = scan.reliable;
    TextRows rows = {{"beta"}};
    rows[0].insert(rows[0].end(), kReweightedNames.begin(), kReweightedNames.end());
    for (const double beta : betas) {
      const auto values = stretch.at(beta);
      rows.push_back({fmt::format("{}", beta)});
      for (size_t place = 0; place < kReweightedNames.size(); ++place) {
        std::vector<double> samples(values.size());
        std::ranges::transform(values, samples.begin(), [&](const auto& sample) { return sample[place]; });
        const Figure figure{samples[0], jackknife_error(samples)};
        curve[kReweightedNames[place]]["value"].push_back(figure.value);
        curve[kReweightedNames[place]]["mcse"].push_back(figure.error);
        rows.back().push_back(with_error(figure));
      }
    }
    summary_.findings["reweighted"].push_back(std::move(curve));
    text_ +=
        fmt::format("  size {}: beta {} to {}{}{}", scan.system.lattice.name(), stretch.least_beta(),
                    stretch.most_beta(), scan.reliable ? "" : "  UNRELIABLE",
                    asked.empty() ? "; see --reweight, --json or --report\n" : "\n\n" + to_columns(rows, ">") + '\n');
  }

  void add_family(const std::vector<const Scan*>& family) {
    const bool reliable = std::ranges::all_of(family, &Scan::reliable);
    std::vector<BinderCurve> curves;
    std::optional<Crossing> crossing;
    TextRows rows = {{"sizes", "beta", "binder"}};
    for (const Scan* scan : family) {
      curves.push_back({scan->system.lattice, {}});
      for (const Reweighting& stretch : scan->stretches) curves.back().stretches.push_back(&stretch);
      if (curves.size() == 1) continue;
      const std::array sizes = {curves.end()[-2].lattice.name(), curves.back().lattice.name()};
      crossing = find_crossing(curves.end()[-2], curves.back());
      rows.push_back({sizes[0] + ", " + sizes[1], crossing ? with_error(crossing->beta) : "none that is clear"});
      if (!crossing) continue;
      rows.back().insert(rows.back().end(), {with_error(crossing->binder), reliable ? "" : "UNRELIABLE"});
      summary_.findings["crossings"].push_back({{"sizes", sizes},
                                                {"beta", to_json(crossing->beta)},
                                                {"binder", to_json(crossing->binder)},
                                                {"reliable", reliable}});
    }
    if (const auto point = crossing && curves.size() > 2 ? extrapolate(curves, *crossing) : std::nullopt) {
      const auto& [beta, binder] = point->limit;
      rows.push_back({"critical point", with_error(beta), with_error(binder), reliable ? "" : "UNRELIABLE"});
      summary_.findings["critical"] = {{"beta", to_json(beta)},
                                       {"binder", to_json(binder)},
                                       {"extrapolation_error", point->extrapolation_error},
                                       {"exponent", point->exponent},
                                       {"chi_squared", point->chi_squared},
                                       {"reliable", reliable}};
    } else {
      rows.push_back({"critical point", "needs three sizes whose curves reach it"});
    }
    summary_.findings_text += "\nBinder crossings\n\n" + to_columns(rows, "<");
  }

  Summary& summary_;
  std::map<std::tuple<i64, std::string, bool, double>, Scan> scans_;
  std::string text_;
};

}  // namespace

void add_scans(const Questions& questions, Summary& summary) {
  Scans scans(summary);
  scans.add_curves(questions.reweight);
  scans.add_crossings();
}

}  // namespace ergodic::ising
