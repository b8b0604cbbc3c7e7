#include "analysis/ising/log_partition.h"

#include <boost/math/quadrature/gauss.hpp>
#include <cmath>
#include <map>
#include <numbers>

#include "analysis/ising/exact.h"
#include "analysis/reliability.h"
#include "lib/ising/ising_point.h"
#include "lib/ising/observer.h"
#include "lib/ising/path.h"

namespace ergodic::ising {
namespace {

struct Node {
  double beta = 0;
  double energy = 0;
  double error = 0;
  bool reliable = true;
};

/// Where excitations are rare, the energy hardly varies, and a generous error for it costs little.
Node node_of(const PointSummary& point) {
  const Estimate& energy = point.estimates[kEnergy];
  const Diagnostics& figures = energy.diagnostics.value();
  const System system = system_of(point.parameters);
  const double measurements = double(point.total_draws) * point.choices.at("measurements").get<double>();
  const double one_event =
      (4 * system.lattice.dimension() + 2 * std::abs(system.field)) / (double(system.lattice.sites()) * measurements);
  Node node{system.beta, energy.value, energy.error, energy.reliable};
  const bool lacks_only_events = figures.sd == 0 || (figures.events < kLeastEvents && figures.ess_mean > 400);
  if (!node.reliable && lacks_only_events)
    node = {system.beta, energy.value, std::fmax(2 * energy.error, 3 * one_event), true};
  return node;
}

/// The weights of some nodes of a panel, in the integral of their polynomial up to `end`.
std::vector<double> weights_of(std::span<const Node> panel, std::initializer_list<size_t> used, double end) {
  std::vector<double> weights(panel.size());
  const double start = panel[0].beta;
  for (const size_t j : used) {
    const auto basis = [&](double part) {
      double product = end - start;
      for (const size_t k : used) {
        if (k != j) product *= (start + part * (end - start) - panel[k].beta) / (panel[j].beta - panel[k].beta);
      }
      return product;
    };
    weights[j] = boost::math::quadrature::gauss<double, 7>::integrate(basis, 0.0, 1.0);
  }
  return weights;
}

/// The path's own error is what two nodes fewer would give differently, beyond their noise.
Estimate integrate(const std::vector<Node>& nodes, double beta) {
  std::vector<double> weights(nodes.size());
  double path_error = 0;
  for (size_t first = 0; first + 1 < nodes.size() && std::abs(nodes[first].beta) < std::abs(beta);
       first += kNodesPerPanel) {
    const auto panel = std::span(nodes).subspan(first, kNodesPerPanel + 1);
    const double end = std::abs(beta) < std::abs(panel.back().beta) ? beta : panel.back().beta;
    static_assert(kNodesPerPanel == 8);
    const auto fine = weights_of(panel, {0, 1, 2, 3, 4, 5, 6, 7, 8}, end);
    const auto coarse = weights_of(panel, {0, 1, 3, 4, 5, 7, 8}, end);
    double difference = 0;
    double noise = 0;
    for (size_t j = 0; j < panel.size(); ++j) {
      weights[first + j] += fine[j];
      difference += (fine[j] - coarse[j]) * panel[j].energy;
      noise += std::pow((fine[j] - coarse[j]) * panel[j].error, 2);
    }
    path_error += std::sqrt(std::max(0.0, difference * difference - 4 * noise));
  }
  Estimate estimate{"log_partition", std::numbers::ln2};
  double variance = path_error * path_error;
  double doubtful_variance = 0;
  for (size_t j = 0; j < nodes.size(); ++j) {
    if (weights[j] == 0) continue;
    estimate.value -= weights[j] * nodes[j].energy;
    variance += std::pow(weights[j] * nodes[j].error, 2);
    if (!nodes[j].reliable) doubtful_variance += std::pow(weights[j] * nodes[j].error, 2);
  }
  estimate.error = std::sqrt(variance);
  estimate.reliable = doubtful_variance <= 0.01 * variance;
  return estimate;
}

/// All parameters but beta and the path's end.
std::string lattice_key(Json parameters) {
  parameters.erase("beta");
  parameters.erase("path");
  return parameters.dump();
}

}  // namespace

void add_log_partition(Summary& summary) {
  std::map<std::string, std::map<double, std::vector<Node>>> paths;  // by lattice and end
  for (const PointSummary& point : summary.points) {
    if (!is_on_a_path(point.parameters)) continue;
    auto& nodes = paths[lattice_key(point.parameters)][point.parameters.at("path")];
    if (nodes.empty()) nodes.emplace_back();  // at beta 0 the energy is 0
    nodes.push_back(node_of(point));
  }
  for (PointSummary& point : summary.points) {
    const System system = system_of(point.parameters);
    const auto& ends = paths[lattice_key(point.parameters)];
    const auto path = std::ranges::find_if(
        ends, [&](const auto& entry) { return system.beta / entry.first > 0 && system.beta / entry.first <= 1; });
    const bool is_known = system.beta == 0 && summary.settings.value("log-partition", Json()) == true;
    if (is_on_a_path(point.parameters) || (path == ends.end() && !is_known)) continue;
    Estimate estimate = integrate(is_known ? std::vector<Node>() : path->second, system.beta);
    if (!estimate.reliable) void_estimate(estimate, point, "too-few-draws", "the path to it has too few draws", 4);
    if (const auto exact = exact_on_torus(system)) estimate.exact = exact->log_partition;
    point.estimates.push_back(estimate);
  }
}

std::optional<bool> path_meets_target(const Source& source, const std::string& name, double error) {
  const RunInfo& run = source.run->info;
  const Json& parameters = run.parameters[source.point];
  const bool is_wanted = name == "log_partition";
  if (!is_on_a_path(parameters) && !is_wanted) return std::nullopt;
  const PointSummary point = summarize_point(source);
  if (!is_on_a_path(parameters)) return point.estimates[kEnergy].reliable;
  const Node node = node_of(point);
  if (!is_wanted) return node.reliable && source.progress().draws >= 1024;

  // A node's weight is about the gap between its neighbours, halved. If each adds variance in proportion to its weight,
  // the work is near its least.
  const auto beta_at = [&](size_t other) {
    const bool is_on_path = other < run.points() && run.parameters[other].value("path", Json()) == parameters["path"] &&
                            lattice_key(run.parameters[other]) == lattice_key(parameters);
    return is_on_path ? run.parameters[other].at("beta").get<double>() : other < source.point ? 0 : node.beta;
  };
  const double weight = std::abs(beta_at(source.point + 1) - beta_at(source.point - 1)) / 2;
  return node.reliable && node.error * std::sqrt(weight * std::abs(parameters["path"].get<double>())) <= 0.85 * error;
}

}  // namespace ergodic::ising
