#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "analysis/markov/output.h"
#include "analysis/text_table.h"

namespace ergodic::markov {
namespace {

constexpr size_t kMostRows = 60;
constexpr size_t kRowsOfMany = 20;
constexpr size_t kMostColumns = 12;

std::string number(double value) { return std::isinf(value) ? "infinite" : fmt::format("{:.10g}", value); }

std::string and_more(size_t count, const char* what) {
  return count == 0 ? "" : fmt::format("  ... and {} more {}; see --json\n", count, what);
}

std::string list_of(const Chain& chain, std::span<const u32> states) {
  std::vector<std::string> names;
  for (const u32 state : states.first(std::min<size_t>(states.size(), 8))) names.push_back(chain.name(state));
  if (states.size() > names.size()) names.push_back(fmt::format("... ({} states)", states.size()));
  return fmt::format("{}", fmt::join(names, ", "));
}

struct Column {
  std::string head;
  std::function<double(size_t place)> value_at;
};

/// Of many states, it shows those that are largest in the first column.
std::string table_of(const Chain& chain, std::span<const u32> states, const std::vector<Column>& columns) {
  std::vector<size_t> places(states.size());
  std::iota(places.begin(), places.end(), 0);
  if (places.size() > kMostRows) {
    std::ranges::partial_sort(places, places.begin() + kRowsOfMany, {},
                              [&](size_t place) { return std::pair(-columns[0].value_at(place), place); });
    places.resize(kRowsOfMany);
  }
  TextRows rows = {{"state"}};
  for (const Column& column : columns) rows[0].push_back(column.head);
  for (const size_t place : places) {
    rows.push_back({chain.name(states[place])});
    for (const Column& column : columns) rows.back().push_back(number(column.value_at(place)));
  }
  return to_columns(rows, "<") + and_more(states.size() - places.size(), "states");
}

Column column_of(std::string head, const std::vector<double>& values) {
  return {std::move(head), [&](size_t place) { return values[place]; }};
}

std::string matrix_of(const Chain& chain, std::span<const u32> states,
                      const std::function<double(size_t, size_t)>& at) {
  if (states.size() > kMostColumns) return "  too large to show; see --json\n";
  std::vector<Column> columns;
  for (size_t j = 0; j < states.size(); ++j)
    columns.push_back({chain.name(states[j]), [&, j](size_t i) { return at(i, j); }});
  return table_of(chain, states, columns);
}

std::string describe_classes(const Answer& answer) {
  const auto& classes = answer.structure.classes;
  TextRows rows = {{"class", "kind", "period", "states"}};
  for (size_t index = 0; index < std::min(classes.size(), kRowsOfMany); ++index) {
    const Class& one = classes[index];
    rows.push_back({std::to_string(index),
                    !one.is_closed          ? "transient"
                    : one.states.size() > 1 ? "closed"
                                            : "absorbing",
                    one.period > 0 ? std::to_string(one.period) : "none", list_of(answer.chain, one.states)});
  }
  return to_columns(rows, "<") + and_more(classes.size() + 1 - rows.size(), "classes");
}

std::string describe_closed(const Answer& answer) {
  std::string text;
  size_t count = 0;
  for (const ClosedClass& one : answer.closed) {
    if ((one.of.states.size() == 1 && !one.average_cost) || ++count > kRowsOfMany) continue;
    const auto& law = one.stationary.law;
    text += fmt::format("\nClass {}: {}reversible{}\n\n", answer.structure.class_of[one.of.states[0]],
                        one.stationary.is_reversible ? "" : "not ",
                        one.average_cost ? ", average cost " + number(*one.average_cost) : "");
    text +=
        table_of(answer.chain, one.of.states,
                 {column_of("stationary", law), {"mean return time", [&](size_t place) { return 1 / law[place]; }}});
    if (!answer.question.reverses) continue;
    text += "\nReversed\n\n" +
            matrix_of(answer.chain, one.of.states, [&](size_t i, size_t j) { return one.reversed.value().at(i, j); });
  }
  return text + and_more(count - std::min(count, kRowsOfMany), "classes");
}

std::string describe_passages(const Answer& answer) {
  std::string text;
  if (const Passage& passage = answer.absorption; !passage.states.empty()) {
    std::vector<Column> columns = {column_of("mean time", passage.mean_times)};
    for (size_t goal = 0; goal < std::min(passage.probabilities.size(), kMostColumns); ++goal) {
      const auto& states = answer.closed[goal].of.states;
      columns.push_back(column_of(states.size() == 1 ? "in " + answer.chain.name(states[0])
                                                     : fmt::format("in class {}", answer.structure.closed[goal]),
                                  passage.probabilities[goal]));
    }
    text += "\nAbsorption\n\n" + table_of(answer.chain, passage.states, columns) +
            and_more(passage.probabilities.size() + 1 - columns.size(), "classes");
  }
  if (const auto& passage = answer.hitting) {
    text +=
        fmt::format("\nReaching {}\n\n", list_of(answer.chain, answer.question.targets)) +
        table_of(answer.chain, passage->states,
                 {column_of("probability", passage->probabilities[0]), column_of("mean time", passage->mean_times)});
  }
  return text;
}

std::string describe_steps(const Answer& answer) {
  const Question& question = answer.question;
  std::vector<u32> all(question.start || question.steps ? answer.chain.size() : 0);
  std::iota(all.begin(), all.end(), 0);
  std::vector<Column> columns;
  if (answer.law_after_steps)
    columns.push_back(column_of(fmt::format("after {} steps", question.steps.value()), *answer.law_after_steps));
  if (answer.limit) columns.push_back(column_of("in the long run", *answer.limit));
  std::string text =
      columns.empty() ? "" : fmt::format("\nFrom {}\n\n{}", question.start_name, table_of(answer.chain, all, columns));
  if (answer.power) {
    text += fmt::format("\nP^{}\n\n", question.steps.value()) +
            matrix_of(answer.chain, all, [&](size_t i, size_t j) { return answer.power->row(i)[j]; });
  }
  if (answer.log_of_path) {
    text += fmt::format("\nThe path {} has probability {}{}\n", list_of(answer.chain, question.path),
                        answer.path_probability < 1e-300 && std::isfinite(*answer.log_of_path)
                            ? "exp(" + number(*answer.log_of_path) + ')'
                            : number(answer.path_probability),
                        question.start ? "" : ", given its first state");
  }
  return text;
}

std::string describe_convergence(const Answer& answer) {
  if (!answer.gap) return "";
  TextRows rows = {{"second eigenvalue modulus", number(answer.gap->modulus)},
                   {"spectral gap", number(answer.gap->gap)}};
  if (!answer.mixing) return "\nThe law does not converge to one limit: the second eigenvalue has modulus 1.\n";
  const Mixing& mixing = *answer.mixing;
  rows.push_back({fmt::format("mixing time, to {}", answer.question.epsilon),
                  mixing.time ? std::to_string(*mixing.time) : "over 1e18"});
  if (mixing.doeblin_steps)
    rows.push_back(
        {"Doeblin's constant", fmt::format("{}, at step {}", number(mixing.doeblin_constant), *mixing.doeblin_steps)});
  TextRows distances = {{"step",
                         answer.question.start ? "distance in total variation" : "worst distance in total variation",
                         "Doeblin's bound"}};
  for (const auto& [steps, distance] : mixing.distances) {
    if (steps <= 4 || std::has_single_bit(steps))
      distances.push_back(
          {std::to_string(steps), fmt::format("{:.4g}", distance), fmt::format("{:.4g}", mixing.bound(steps))});
  }
  return "\nConvergence\n\n" + to_columns(rows, "<") + '\n' + to_columns(distances, "<");
}

}  // namespace

std::string to_text(const Answer& answer) {
  const size_t classes = answer.structure.classes.size();
  std::string text = fmt::format("{} states, {}", answer.chain.size(),
                                 classes == 1 ? "irreducible" : fmt::format("{} classes", classes));
  if (answer.question.balance_factor) text += ", d = " + number(*answer.question.balance_factor);
  text += "\n\n" + describe_classes(answer) + describe_closed(answer) + describe_passages(answer) +
          describe_steps(answer) + describe_convergence(answer);
  if (!answer.notes.empty()) text += fmt::format("\n  ! {}\n", fmt::join(answer.notes, "\n  ! "));
  return text;
}

std::string to_text(const BirthDeath& chain) {
  std::string text = fmt::format("{}: {}\n", chain.recurrence, chain.reason);
  if (chain.stationary.empty())
    return text + (chain.recurrence == "positive recurrent" ? "Its stationary law reaches too far out to sum.\n" : "");
  TextRows rows = {{"n", "stationary"}};
  for (size_t n = 0; n < std::min(chain.stationary.size(), kRowsOfMany); ++n)
    rows.push_back({std::to_string(n), number(chain.stationary[n])});
  return text + '\n' + to_columns(rows, "<") + and_more(chain.stationary.size() + 1 - rows.size(), "states") +
         (chain.mean ? fmt::format("\nIts mean is {:.7g}.\n", *chain.mean) : "");
}

}  // namespace ergodic::markov
