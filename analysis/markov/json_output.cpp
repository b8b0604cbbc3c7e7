#include <numeric>

#include "analysis/markov/output.h"

namespace ergodic::markov {
namespace {

/// `value_at(place)` for each of the states, by its name.
template <class ValueAt>
Json by_state(const Chain& chain, std::span<const u32> states, const ValueAt& value_at) {
  Json json = Json::object();
  for (size_t place = 0; place < states.size(); ++place)
    append(json, chain.name(states[place]), value_at(place), states.size());
  return json;
}

Json by_state(const Chain& chain, std::span<const u32> states, const std::vector<double>& values) {
  return by_state(chain, states, [&](size_t place) { return values[place]; });
}

Json by_state(const Chain& chain, const std::vector<double>& values) {
  std::vector<u32> states(chain.size());
  std::iota(states.begin(), states.end(), 0);
  return by_state(chain, states, values);
}

Json names_of(const Chain& chain, std::span<const u32> states) {
  Json names = Json::array();
  for (const u32 state : states) names.push_back(chain.name(state));
  return names;
}

Json rows_of(const Dense& matrix) {
  Json rows = Json::array();
  for (size_t i = 0; i < matrix.size; ++i) rows.push_back(std::vector(matrix.row(i).begin(), matrix.row(i).end()));
  return rows;
}

void add_closed(const Chain& chain, const ClosedClass& one, Json& json) {
  const auto& states = one.of.states;
  const auto& law = one.stationary.law;
  json["stationary"] = by_state(chain, states, law);
  json["method"] = one.stationary.is_reversible ? "detailed balance"
                   : one.stationary.is_iterated ? "iteration"
                                                : "elimination";
  json["reversible"] = one.stationary.is_reversible;
  json["mean_return_time"] = by_state(chain, states, [&](size_t place) { return 1 / law[place]; });
  if (one.average_cost) json["average_cost"] = *one.average_cost;
  if (one.target) {
    std::vector<u32> others = states;
    std::vector<double> times = one.hitting_times;
    times.erase(times.begin() + (std::ranges::find(states, *one.target) - states.begin()));
    std::erase(others, *one.target);
    json["mean_hitting_time"]["target"] = chain.name(*one.target);
    json["mean_hitting_time"]["from"] = by_state(chain, others, times);
  }
  if (one.reversed && states.size() <= kMostDenseStates) json["reversed"] = rows_of(Dense(*one.reversed));
}

/// An object that holds large values must not grow, since that would copy them.
Json roomy_object(size_t keys) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(keys);
  return json;
}

Json classes_of(const Answer& answer) {
  Json classes = Json::array();
  auto closed = answer.closed.begin();
  for (const Class& one : answer.structure.classes) {
    Json json = roomy_object(one.is_closed ? 10 : 3);
    json["states"] = names_of(answer.chain, one.states);
    json["closed"] = one.is_closed;
    json["period"] = one.period > 0 ? Json(one.period) : Json();
    if (one.is_closed) add_closed(answer.chain, *closed++, json);
    classes.push_back(std::move(json));
  }
  return classes;
}

Json absorption_of(const Answer& answer) {
  const Passage& passage = answer.absorption;
  if (passage.states.empty()) return {};
  Json json = roomy_object(3);
  json["closed_classes"] = answer.structure.closed;
  json["probability"] =
      passage.probabilities.empty() ? Json() : by_state(answer.chain, passage.states, [&](size_t place) {
        Json row = Json::array();
        for (const auto& of_goal : passage.probabilities) row.push_back(of_goal[place]);
        return row;
      });
  json["mean_time"] = by_state(answer.chain, passage.states, passage.mean_times);
  return json;
}

Json mixing_of(const Mixing& mixing, double epsilon) {
  Json json = {{"mixing_time", mixing.time},
               {"epsilon", epsilon},
               {"doeblin", {{"steps", mixing.doeblin_steps}, {"constant", mixing.doeblin_constant}}}};
  for (const auto& [steps, distance] : mixing.distances) {
    json["total_variation"].push_back(
        {{"steps", steps}, {"distance", distance}, {"doeblin_bound", mixing.bound(steps)}});
  }
  return json;
}

}  // namespace

Json to_json(const Answer& answer) {
  const Chain& chain = answer.chain;
  const Question& question = answer.question;
  const bool is_irreducible = answer.structure.classes.size() == 1;
  Json json = roomy_object(32);
  json["model"] = "markov";
  json["states"] = chain.names.all();
  json["rows_rescaled"] = question.has_rescaled_rows;
  if (question.balance_factor) json["d"] = *question.balance_factor;
  json["irreducible"] = is_irreducible;
  json["classes"] = classes_of(answer);
  json["reversible"] = is_irreducible ? Json(answer.closed[0].stationary.is_reversible) : Json();
  json["slem"] = answer.gap ? Json(answer.gap->modulus) : Json();
  json["absolute_spectral_gap"] = answer.gap ? Json(answer.gap->gap) : Json();
  if (answer.mixing) json.update(mixing_of(*answer.mixing, question.epsilon));
  json["absorption"] = absorption_of(answer);
  if (const auto& passage = answer.hitting) {
    json["hitting"] = {{"targets", names_of(chain, question.targets)},
                       {"probability", by_state(chain, passage->states, passage->probabilities[0])},
                       {"mean_time", by_state(chain, passage->states, passage->mean_times)}};
  }
  if (answer.limit) json["long_run"] = {{"start", question.start_name}, {"law", by_state(chain, *answer.limit)}};
  json["n_step"] = Json();
  if (answer.law_after_steps)
    json["n_step"] = {
        {"start", question.start_name}, {"steps", question.steps}, {"law", by_state(chain, *answer.law_after_steps)}};
  if (answer.power) json["n_step"] = {{"steps", question.steps}, {"matrix", rows_of(*answer.power)}};
  if (answer.log_of_path) {
    json["path"] = {{"states", names_of(chain, question.path)},
                    {"probability", answer.path_probability},
                    {"log_probability", answer.log_of_path}};
  }
  json["notes"] = answer.notes;
  return json;
}

Json to_json(const BirthDeath& chain) {
  const bool has_law = !chain.stationary.empty();
  return {{"model", "markov"},
          {"recurrence", chain.recurrence},
          {"reason", chain.reason},
          {"stationary", has_law ? Json(chain.stationary) : Json()},
          {"rest", has_law ? Json(chain.rest) : Json()},
          {"mean", chain.mean}};
}

}  // namespace ergodic::markov
