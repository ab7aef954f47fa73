#include <cstdio>
#include <new>
#include <optional>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "finite/readers.hpp"
#include "ranks/launch.hpp"
#include "ranks/roles.hpp"
#include "shrink/launcher.hpp"
#include "skerry/error.hpp"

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

void complain(const char* message) {
  static_cast<void>(std::fprintf(stderr, "skerry: %s\n", message));
}

/// All ranks but 0 print nothing, and leave the exit status to it.
cli::Exit serve(ranks::Post& post, int argc, const char* const* argv) {
  cli::catch_interrupt();
  ranks::serve(post, [&] {
    const auto parsed = cli::parse_arguments(argc, argv);
    const auto* command = std::get_if<cli::OptimizeCommand>(&parsed);
    if (command == nullptr) {
      throw Error("its command is not that of rank 0; give all ranks the same");
    }
    return ranks::Errand{detail::ProblemFile::read(command->problem), command->options};
  });
  return cli::Exit::answered;
}

cli::Exit run(int argc, const char* const* argv, std::optional<ranks::Post>& post) {
  // A build may itself be a job of a launcher's.
  if (ranks::launched() && (argc < 2 || std::string_view(argv[1]) != "launch")) {
    auto wire = ranks::join();
    std::atomic<bool>& interrupt = cli::catch_launcher_signals();
    if (wire) {
      post.emplace(std::move(wire), interrupt);
    }
  }
  if (post && post->wire().rank > 0) {
    return serve(*post, argc, argv);
  }
  const auto parsed = cli::parse_arguments(argc, argv);
  if (const auto* command = std::get_if<cli::OptimizeCommand>(&parsed)) {
    return cli::run_optimize(*command, post ? &*post : nullptr);
  }
  if (const auto* exit = std::get_if<cli::Exit>(&parsed)) {
    return *exit;
  }
  const auto* game = std::get_if<cli::NashCommand>(&parsed);
  const auto* place = std::get_if<cli::PlaceCommand>(&parsed);
  const auto* shrink = std::get_if<cli::ShrinkCommand>(&parsed);
  const bool quiet = (game != nullptr && game->output.quiet) ||
                     (place != nullptr && place->output.quiet) ||
                     (shrink != nullptr && shrink->output.quiet);
  if (post && !quiet) {
    complain("only optimize is shared among ranks, so rank 0 answers alone");
  }
  post.reset();
  if (const auto* launch = std::get_if<cli::LaunchCommand>(&parsed)) {
    shrinking::launch(launch->lock, launch->words);
    return cli::Exit::answered;
  }
  if (shrink != nullptr) {
    return cli::run_shrink(*shrink);
  }
  return game != nullptr ? run_game(*game) : cli::run_place(*place);
}

}  // namespace

int main(int argc, char** argv) {
  // The other ranks stay until all is said, as a launcher may end this one when they go.
  std::optional<ranks::Post> post;
  try {
    return run(argc, argv, post);
  } catch (const std::bad_alloc&) {
    complain("out of memory: use a smaller problem, or fewer or smaller islands");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return cli::Exit::bad_input;
}
