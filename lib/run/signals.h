#pragma once

#include <string_view>

namespace ergodic {

/// From now on SIGUSR1, SIGINT and SIGTERM only ask the run to stop. A second SIGINT ends the process.
void catch_stop_signals();

/// Lets SIGINT and SIGTERM end the process again, once nothing can be lost.
void release_stop_signals();

/// The signal that was caught, or 0.
int caught_signal();

std::string_view signal_name(int signal);

}  // namespace ergodic
