#include "cli/console.hpp"

#include <csignal>
#include <cstdio>

#include "skerry/error.hpp"

namespace skerry::cli {
namespace {

std::atomic<bool>& catch_signal(int number) {
  static std::atomic<bool> interrupt = false;
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupt = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(number, &action, nullptr);
  return interrupt;
}

}  // namespace

const std::atomic<bool>* catch_interrupt() { return &catch_signal(SIGINT); }

std::atomic<bool>& catch_launcher_signals() {
  catch_signal(SIGTERM);
  return catch_signal(SIGUSR1);
}

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write the result to standard output");
  }
}

}  // namespace skerry::cli
