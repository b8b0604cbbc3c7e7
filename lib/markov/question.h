#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lib/markov/matrix_file.h"

namespace ergodic::markov {

/// A chain, and what is asked of it.
struct Question {
  Chain chain;
  std::optional<std::vector<double>> start;
  std::string start_name;
  std::optional<u64> steps;
  std::vector<u32> targets;
  std::vector<u32> path;
  std::optional<std::vector<double>> costs;
  bool reverses = false;
  bool wants_convergence = false;
  double epsilon = 0.25;

  bool has_rescaled_rows = false;
  std::optional<double> balance_factor;
  std::vector<std::string> notes;
};

/// The options of `ergodic markov` that make a Question.
struct QuestionOptions {
  void declare(Options& options);

  /// The files that `make` will need, beside the matrix.
  std::vector<std::string> paths() const;

  Question make(const TextFile& matrix, const std::function<const TextFile&(const std::string& path)>& file_at) const;

  Reading reading;
  bool is_walk = false;
  std::optional<std::string> metropolis;
  std::optional<std::string> balance;
  std::optional<std::string> start;
  std::optional<std::string> start_law;
  std::optional<std::string> target;
  std::optional<std::string> path;
  std::optional<std::string> cost;
  Question asked;
};

}  // namespace ergodic::markov
