// The public entry points.
#include "skerry/nash.hpp"

#include <fmt/core.h>

#include <cmath>

#include "nash/solver.hpp"
#include "skerry/error.hpp"

namespace skerry {
namespace {

using games::Examined;
using games::Examiner;
using games::Halt;
using games::Match;
using games::Vector;

std::vector<double> as_list(const Vector& values) { return {values.begin(), values.end()}; }

NashResult conclude(const Game& game, const Match& match, const Examined& examined,
                    StopReason stop) {
  Vector payoffs = examined.responses.payoffs;
  payoffs = (payoffs == games::lost).select(std::numeric_limits<double>::quiet_NaN(), payoffs);
  for (const Role& role : game.roles()) {
    payoffs.segment(role.first, std::max(1, role.members)) *= role.minimizes ? -1 : 1;
  }
  // Adding zero turns -0 into 0.
  return {{stop, match.device, match.generations, match.evaluations, match.run.seconds(),
           match.run.startup_seconds()},
          {as_list(examined.profile + 0.0), as_list(payoffs + 0.0),
           as_list(examined.responses.moves + 0.0), as_list(examined.responses.gains),
           examined.regret(), examined.checked, examined.checked && examined.equilibrium}};
}

/// Checks `profile`. If a limit cuts that short, a glance at it has to do.
NashResult conclude_checked(const Game& game, Match& match, Examiner& examiner,
                            const Vector& profile, StopReason stop) {
  try {
    return conclude(game, match, examiner.check(profile), stop);
  } catch (const Halt& halt) {
    return conclude(game, match, examiner.glance(profile), halt.reason);
  }
}

Vector checked_profile(const Game& game, std::span<const double> profile) {
  if (std::ssize(profile) != game.variables()) {
    throw Error(fmt::format("the profile has {} values, but the game has {} variables",
                            profile.size(), game.variables()));
  }
  for (int k = 0; k < game.variables(); ++k) {
    if (const auto [lower, upper] = game.bounds(k);
        std::isnan(profile[k]) || profile[k] < lower || profile[k] > upper) {
      throw Error(fmt::format("{} is {} in the profile, but it must be from {} to {}",
                              game.variable_name(k), profile[k], lower, upper));
    }
  }
  return Eigen::Map<const Vector>(profile.data(), game.variables());
}

}  // namespace

NashResult nash(const Game& game, const NashOptions& options) {
  if (options.migration && options.migration->between != Topology::none) {
    throw Error(
        "a player's strategies cannot migrate to another's kingdom: leave migration.between "
        "at Topology::none");
  }
  Match match(game, options);
  Examiner examiner(match);
  if (options.method == Method::coevolution) {
    const auto [profile, stop] = games::coevolve(match, examiner);
    return conclude_checked(game, match, examiner, profile, stop);
  }
  StopReason stop = StopReason::exhausted;
  try {
    if (const auto found = games::solve(match, examiner)) {
      return conclude(game, match, *found, StopReason::converged);
    }
  } catch (const Halt& halt) {
    stop = halt.reason;
  }
  const Examined best =
      examiner.best() ? *examiner.best() : examiner.glance((match.lower + match.upper) / 2);
  if (stop == StopReason::exhausted && !best.checked) {
    return conclude_checked(game, match, examiner, best.profile, stop);
  }
  return conclude(game, match, best, stop);
}

NashResult check(const Game& game, std::span<const double> profile, const NashOptions& options) {
  const Vector given = checked_profile(game, profile);
  Match match(game, options);
  match.choose_device(games::core_seconds(match, games::Effort::thorough));
  Examiner examiner(match);
  return conclude_checked(game, match, examiner, given, StopReason::generations);
}

std::vector<std::vector<double>> best_responses(const Game& game,
                                                const std::vector<std::vector<double>>& profiles,
                                                const NashOptions& options) {
  Match match(game, options);
  match.choose_device(games::core_seconds(match, games::Effort::brief) *
                      static_cast<double>(profiles.size()));
  games::Board board(match);
  std::vector<std::vector<double>> responses;
  try {
    for (const std::vector<double>& profile : profiles) {
      board.set(checked_profile(game, profile));
      responses.push_back(as_list(games::respond(board, games::Effort::brief).moves));
    }
  } catch (const Halt&) {
    return responses;
  }
  return responses;
}

}  // namespace skerry
