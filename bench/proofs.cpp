// The time to compile a game for proofs and to prove its equilibrium, for each file that is named.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <span>

#include "proof/prover.hpp"

namespace {

/// The least of several batches' means.
template <class F>
double seconds_each(int batch, F f) {
  double least = skerry::proof::unbounded;
  for (int round = 0; round < 9; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < batch; ++i) {
      f();
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    least = std::min(least, taken.count() / batch);
  }
  return least;
}

}  // namespace

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  using namespace skerry;
  fmt::print("| Game | Compile, µs | Prove, µs |\n|---|---|---|\n");
  for (const char* path : std::span(arguments, count).subspan(1)) {
    const Game game = Game::read(path);
    const std::vector<double> profile = nash(game).profile;
    const auto compile = [&] {
      return proof::Circuit::compile(*game.rules().payoffs->formulas(), game.rules());
    };
    const auto circuit = compile();
    if (!circuit || !proof::Prover(*circuit).prove(profile)) {
      fmt::print("| {} | | not proved |\n", path);
      continue;
    }
    proof::Prover prover(*circuit);
    const int batch = 1 + 1000 / game.players();
    fmt::print("| {} | {:.1f} | {:.1f} |\n", path, 1e6 * seconds_each(batch, compile),
               1e6 * seconds_each(batch, [&] { prover.prove(profile); }));
  }
}
