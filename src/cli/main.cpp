#include <fmt/core.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <new>

#include "cli/arguments.hpp"
#include "cli/nash.hpp"
#include "skerry/error.hpp"

namespace {

using namespace skerry;

std::atomic<bool> interrupt = false;

/// The first Ctrl-C asks for the best so far, and a second ends the program.
void catch_interrupt() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupt = true; };
  action.sa_flags = SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
}

cli::Exit run(int argc, const char* const* argv) {
  auto parsed = cli::parse_arguments(argc, argv);
  auto* command = std::get_if<cli::NashCommand>(&parsed);
  if (command == nullptr) {
    return std::get<cli::Exit>(parsed);
  }
  catch_interrupt();
  command->options.stop.interrupt = &interrupt;
  const cli::Exit exit = cli::run_nash(*command);
  if (std::fflush(stdout) != 0) {
    throw Error("cannot write the result to standard output");
  }
  return exit;
}

void complain(const char* message) {
  static_cast<void>(std::fprintf(stderr, "skerry: %s\n", message));
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::bad_alloc&) {
    complain("out of memory: use a smaller problem, or fewer or smaller islands");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return interrupt ? cli::Exit::interrupted : cli::Exit::bad_input;
}
