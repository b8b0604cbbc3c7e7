#pragma once

#include <string>

#include "analysis/markov/answer.h"
#include "lib/markov/birth_death.h"

namespace ergodic::markov {

Json to_json(const Answer& answer);
Json to_json(const BirthDeath& chain);

std::string to_text(const Answer& answer);
std::string to_text(const BirthDeath& chain);

/// In a form that `Reading` reads back: dense if it is small, else as edges.
std::string to_csv(const Chain& chain);

/// For Graphviz, with a box around each class.
std::string to_dot(const Answer& answer);

}  // namespace ergodic::markov
