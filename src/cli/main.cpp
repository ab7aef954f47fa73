#include <cstdio>
#include <new>

#include "cli/commands.hpp"
#include "finite/readers.hpp"

namespace {

using namespace skerry;

cli::Exit run_game(const cli::NashCommand& command) {
  std::string text = finite::read_game_text(command.game);
  const auto game = FiniteGame::recognise(text, command.game);
  if (game) {
    return cli::run_finite(command, *game);
  }
  return command.sweep.empty() ? cli::run_nash(command, std::move(text))
                               : cli::run_sweep(command, text);
}

cli::Exit run(int argc, const char* const* argv) {
  const auto parsed = cli::parse_arguments(argc, argv);
  if (const auto* command = std::get_if<cli::OptimizeCommand>(&parsed)) {
    return cli::run_optimize(*command);
  }
  const auto* command = std::get_if<cli::NashCommand>(&parsed);
  return command != nullptr ? run_game(*command) : std::get<cli::Exit>(parsed);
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
  return cli::Exit::bad_input;
}
