#include "sweep/alone.hpp"

#include <fmt/format.h>

#include "io/source.hpp"
#include "skerry/error.hpp"

namespace skerry::sweeps {

formula::Variation GameFile::variation_for(GameId game) const {
  formula::Variation variation;
  for (std::size_t axis = 0; axis < sweep_.axes.size(); ++axis) {
    variation.settings.push_back({sweep_.axes[axis].name, sweep_.parameter(game, axis)});
  }
  return variation;
}

std::string GameFile::describe(GameId game) const {
  std::vector<std::string> parts;
  for (const auto& [name, value] : variation_for(game).settings) {
    parts.push_back(fmt::format("{} = {}", io::printable(name), value));
  }
  return fmt::format("where {}", fmt::join(parts, ", "));
}

Game GameFile::read(GameId game) const {
  formula::Variation variation = variation_for(game);
  try {
    return Game::parse(text_, name_, variation);
  } catch (const io::LocatedError& error) {
    throw io::LocatedError(fmt::format("{}: {}", describe(game), error.what()));
  }
}

std::unique_ptr<const Family> GameFile::read_family(const Game& first) const {
  if (first.objective().formulas() == nullptr || first.rules().costly ||
      first.variables() > Conditions::max_unknowns) {
    return nullptr;
  }
  // A large game's Jacobian takes longer to compile than a few such games take to solve.
  if (first.variables() > 32 && std::ssize(sweep_.rows) < first.variables() / 2) {
    return nullptr;
  }
  formula::Variation variation = variation_for(0);
  variation.first_entry = first.variables();
  try {
    auto family = std::make_unique<Family>(Game::parse(text_, name_, variation), variation);
    const bool fits = first.variables() + family->prices.size() <= Conditions::max_unknowns;
    return fits && family->circuit ? std::move(family) : nullptr;
  } catch (const Error&) {
    // The file reads with these values, so it is only that they cannot stay open.
    return nullptr;
  }
}

Alone::Alone(const GameFile& file, Ledger& ledger, NashOptions options,
             const std::atomic<bool>& halt)
    : file_(file), ledger_(ledger), options_(std::move(options)) {
  // Each game's constants would make another kernel, and a time limit would let one game use it up.
  options_.device = Device::cpu;
  options_.stop.seconds.reset();
  options_.stop.interrupt = &halt;
  options_.progress = nullptr;
}

void Alone::solve(GameId id, int threads, std::span<const double> guess) {
  NashOptions options = options_;
  options.threads = threads;
  const auto counted = [&](NashResult result) {
    evaluations += result.evaluations;
    generations += result.generations;
    return result;
  };
  try {
    const Game game = file_.read(id);
    std::vector<double> profile(guess.begin(), guess.end());
    for (int k = 0; k < std::ssize(profile); ++k) {
      profile[k] = kernel::clamp(profile[k], game.bounds(k).lower, game.bounds(k).upper);
    }
    NashResult result = profile.empty() ? NashResult{} : counted(check(game, profile, options));
    if (!result.equilibrium) {
      result = counted(nash(game, options));
    }
    if (result.stop != StopReason::interrupted) {
      ledger_.write(id, game, std::move(static_cast<Assessment&>(result)));
    }
  } catch (const Error& error) {
    if (id == 0) {
      throw;
    }
    const bool described = dynamic_cast<const io::LocatedError*>(&error) != nullptr;
    ledger_.fail(id, described ? error.what() : file_.describe(id) + ": " + error.what());
  }
}

}  // namespace skerry::sweeps
