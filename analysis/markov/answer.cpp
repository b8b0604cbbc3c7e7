#include "analysis/markov/answer.h"

#include <algorithm>

#include "lib/core/error.h"
#include "lib/core/math.h"

namespace ergodic::markov {

Answer::Answer(const Question& question)
    : question(question),
      chain(question.chain),
      structure(chain.matrix),
      absorption(markov::absorption(chain.matrix, structure)),
      notes(question.notes) {
  if (absorption.probabilities.empty())
    notes.emplace_back("the absorption probabilities are too many to list; --target gives those of some states");
  if (!question.targets.empty()) hitting = markov::hitting(chain.matrix, question.targets);
  for (const u32 index : structure.closed) add_closed_class(structure.classes[index]);
  if (question.start && !absorption.probabilities.empty()) limit = limit_from(*question.start);
  if (question.steps && question.start) law_after_steps = law_after(chain.matrix, *question.start, *question.steps);
  if (question.steps && !question.start) power = markov::power(chain.matrix, *question.steps);
  if (const auto& path = question.path; !path.empty()) {
    path_probability = question.start ? (*question.start)[path[0]] : 1;
    log_of_path = reproducible::log(path_probability);
    for (size_t i = 1; i < path.size(); ++i) {
      path_probability *= chain.matrix.at(path[i - 1], path[i]);
      *log_of_path += reproducible::log(chain.matrix.at(path[i - 1], path[i]));
    }
  }
  add_convergence();
}

void Answer::add_closed_class(const Class& one) {
  const Matrix part = one.states.size() < chain.size() ? chain.matrix.part(one.states, structure.places) : Matrix();
  const Matrix& block = one.states.size() < chain.size() ? part : chain.matrix;
  ClosedClass& result = closed.emplace_back(ClosedClass{one, Stationary(block)});
  const auto& law = result.stationary.law;
  if (result.stationary.is_iterated) {
    notes.push_back(
        fmt::format("the stationary law of the class of '{}' comes from iteration, since elimination would cost far "
                    "more; two starts agreed to 1e-12",
                    chain.name(one.states[0])));
  }
  for (size_t place = 0; place < law.size() && question.costs; ++place) {
    result.average_cost = result.average_cost.value_or(0) + law[place] * (*question.costs)[one.states[place]];
  }
  const bool is_small = chain.size() <= kSmallChain;
  const auto& targets = question.targets;
  if (targets.size() == 1 && std::ranges::binary_search(one.states, targets[0])) {
    result.target = targets[0];
    for (const u32 state : one.states)
      result.hitting_times.push_back(state == targets[0] ? 0
                                                         : hitting.value().mean_times[state - u32(state > targets[0])]);
  } else if (is_small && law.size() > 1) {
    result.target = one.states.back();
    result.hitting_times = markov::hitting(block, std::array{u32(law.size() - 1)}).mean_times;
    result.hitting_times.push_back(0);
  }
  if (question.reverses || (is_small && !result.stationary.is_reversible && std::ranges::min(law) > 1e-300)) {
    result.reversed = result.stationary.is_reversible ? block : reversed(block, law);
  }
}

void Answer::add_convergence() {
  const bool converges = closed.size() == 1 && closed[0].of.period == 1;
  if (converges && chain.size() > kSmallChain && !question.wants_convergence) return;
  if (converges && chain.size() > kMostDenseStates) refuse("--convergence takes at most {} states", kMostDenseStates);
  gap = spectral_gap(chain.matrix, structure);
  if (!converges) return;
  std::vector<double> anywhere(chain.size());
  anywhere[0] = 1;
  mixing.emplace(chain.matrix, limit_from(anywhere), question.start, question.epsilon);
}

std::vector<double> Answer::limit_from(const std::vector<double>& start) const {
  if (absorption.probabilities.empty())
    refuse("the chain has too many closed classes and transient states for its long-run law");
  std::vector<double> law(chain.size());
  for (size_t goal = 0; goal < closed.size(); ++goal) {
    const auto& states = closed[goal].of.states;
    long double reached = 0;
    for (const u32 state : states) reached += start[state];
    for (size_t place = 0; place < absorption.states.size(); ++place)
      reached += start[absorption.states[place]] * absorption.probabilities[goal][place];
    for (size_t place = 0; place < states.size(); ++place)
      law[states[place]] = double(reached) * closed[goal].stationary.law[place];
  }
  return law;
}

Chain Answer::reversed_chain() const {
  if (!absorption.states.empty())
    refuse("--reverse: the transient state '{}' has no reversed steps to write", chain.name(absorption.states[0]));
  std::vector<Matrix::Entry> entries;
  for (const ClosedClass& one : closed) {
    const auto& states = one.of.states;
    for (size_t place = 0; place < states.size(); ++place) {
      one.reversed.value().for_row(place, [&](u32 to, double value) {
        entries.push_back({states[place], states[to], value});
      });
    }
  }
  return {chain.names, Matrix::from_entries(chain.size(), entries)};
}

}  // namespace ergodic::markov
