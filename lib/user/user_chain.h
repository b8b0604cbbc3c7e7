#pragma once

#include "lib/run/model.h"
#include "lib/user/any_model.h"

namespace ergodic {

/// One chain of a user's model, as the runner sees it. It names the chain and the step in any error.
std::unique_ptr<Chains> make_user_chain(const AnyModel& model, const std::vector<std::string>& variables,
                                        const Seed& seed, i64 chain, i64 state_bytes);

}  // namespace ergodic
