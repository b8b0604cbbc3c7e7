#pragma once

#include <optional>
#include <vector>

#include "lib/markov/long_run.h"
#include "lib/markov/powers.h"
#include "lib/markov/question.h"
#include "lib/markov/spectrum.h"

namespace ergodic::markov {

/// Up to this size, costly figures come unasked.
inline constexpr size_t kSmallChain = 200;

struct ClosedClass {
  const Class& of;
  Stationary stationary;
  std::optional<double> average_cost{};
  std::optional<u32> target{};
  std::vector<double> hitting_times{};  ///< by place in the class
  std::optional<Matrix> reversed{};
};

/// All that is known of a chain.
struct Answer {
  explicit Answer(const Question& question);
  Answer(const Answer&) = delete;
  Answer& operator=(const Answer&) = delete;

  /// The long-run share of the time in each state.
  std::vector<double> limit_from(const std::vector<double>& start) const;

  /// Refuses a chain with transient states.
  Chain reversed_chain() const;

  const Question& question;
  const Chain& chain;
  Structure structure;
  std::vector<ClosedClass> closed;
  Passage absorption;
  std::optional<Passage> hitting;
  std::optional<std::vector<double>> limit;  ///< from the start
  std::optional<std::vector<double>> law_after_steps;
  std::optional<Dense> power;
  std::optional<double> log_of_path;  ///< of its probability
  double path_probability = 0;
  std::optional<Gap> gap;
  std::optional<Mixing> mixing;
  std::vector<std::string> notes;

 private:
  void add_closed_class(const Class& one);
  void add_convergence();
};

}  // namespace ergodic::markov
