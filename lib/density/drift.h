#pragma once

#include "lib/density/typed_rule.h"

namespace ergodic {

/// Looks for a Foster-Lyapunov condition E[V(next) | x] <= a V(x) + b with a < 1, along rays from the origin. The
/// result is numerical evidence, not proof; docs/models.md lists its keys.
Json find_drift(const RuleOptions& options, Key key);

}  // namespace ergodic
