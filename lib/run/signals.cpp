#include "lib/run/signals.h"

#include <atomic>
#include <csignal>

namespace ergodic {
namespace {

std::atomic<int> caught = 0;  // NOLINT(*-non-const-global-variables): a handler has no other place

void handle(int signal, void (*handler)(int), unsigned flags = 0) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = int(SA_RESTART | flags);
  sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_stop_signals() {
  const auto note = [](int number) { caught = number; };
  handle(SIGUSR1, note);
  handle(SIGTERM, note);
  handle(SIGINT, note, SA_RESETHAND);
  handle(SIGXFSZ, SIG_IGN);  // so that a limit on file size is an error with a message
}

void release_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM}) handle(signal, SIG_DFL);
}

int caught_signal() { return caught; }

std::string_view signal_name(int signal) {
  if (signal == SIGUSR1) return "SIGUSR1";
  return signal == SIGINT ? "SIGINT" : "SIGTERM";
}

}  // namespace ergodic
