#include "cli/console.hpp"

#include <csignal>
#include <cstdio>

#include "skerry/error.hpp"

namespace skerry::cli {

const std::atomic<bool>* catch_interrupt() {
  static std::atomic<bool> interrupt = false;
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupt = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  return &interrupt;
}

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write the result to standard output");
  }
}

}  // namespace skerry::cli
