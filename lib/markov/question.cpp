#include "lib/markov/question.h"

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/markov/constructions.h"
#include "lib/markov/row_sums.h"
#include "lib/markov/state_values.h"

namespace ergodic::markov {

void QuestionOptions::declare(Options& options) {
  options.option({"start", "STATE", "where the chain starts"}, start, as_text);
  options.option({"start-law", "FILE", "or the weights of its start, by state"}, start_law, parse_path);
  options.instead_of("start");
  options.option({"steps", "N", "the law after N steps, up to 1e18; without a start, all of P^N"}, asked.steps,
                 count_between(0, 1'000'000'000'000'000'000));
  options.option({"target", "STATE", "the probability and mean time of reaching it; or of any of A,B,C"}, target,
                 as_text);
  options.option({"path", "A,B,C", "the probability of this path"}, path, as_text);
  options.option({"cost", "FILE", "a cost per step, by state, for its long-run average"}, cost, parse_path);
  options.flag("reverse", "give the time-reversed chain, and make --write write that", asked.reverses);
  options.flag("convergence", "the spectral gap and mixing time, which over 200 states need this",
               asked.wants_convergence);
  options.option({"epsilon", "X", "the distance at which the chain has mixed (default 0.25)"}, asked.epsilon,
                 [](std::string_view text) {
                   const double epsilon = parse_finite(text);
                   if (epsilon < 1e-12 || epsilon >= 1) refuse("{} is not from 1e-12 to below 1", text);
                   return epsilon;
                 });
  reading.declare(options);
  options.flag("walk", "take the file for a weighted graph, and walk on it", is_walk);
  options.option({"metropolis", "LAW", "take the chain for a proposal, and make it sample the law in this file"},
                 metropolis, parse_path);
  options.option({"balance", "LAW", "take the file for a graph C, and use P_ij = d C_ij sqrt(pi_j / pi_i)"}, balance,
                 parse_path);
  options.instead_of("metropolis");
}

std::vector<std::string> QuestionOptions::paths() const {
  std::vector<std::string> all;
  for (const auto& given : {metropolis, balance, start_law, cost}) {
    if (given) all.push_back(*given);
  }
  return all;
}

Question QuestionOptions::make(const TextFile& matrix,
                               const std::function<const TextFile&(const std::string&)>& file_at) const {
  Question question = asked;
  Chain& chain = question.chain = reading.read(matrix, is_walk || balance);
  if (balance) {
    chain.matrix = square_root_chain(chain, read_law(file_at(*balance), chain), question.balance_factor.emplace());
  } else {
    Reading rows = reading;
    rows.normalize = reading.normalize || is_walk;
    const auto note = make_stochastic(chain, matrix.name, rows);
    if ((question.has_rescaled_rows = note.has_value())) question.notes.push_back(*note);
  }
  if (metropolis) chain.matrix = metropolis_hastings(chain.matrix, read_law(file_at(*metropolis), chain));
  if (start) question.start.emplace(chain.size())[chain.state_named(*start, "--start")] = 1;
  if (start_law) question.start = read_law(file_at(*start_law), chain);
  question.start_name = start.value_or(start_law.value_or(""));
  if (target) question.targets = chain.states_named(*target, "--target");
  if (path) question.path = chain.states_named(*path, "--path");
  if (cost) question.costs = read_state_values(file_at(*cost), chain);
  return question;
}

}  // namespace ergodic::markov
