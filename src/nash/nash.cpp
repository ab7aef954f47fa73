// The public entry points.
#include "skerry/nash.hpp"

#include <array>

#include "nash/assessment.hpp"
#include "nash/limits.hpp"
#include "nash/listing.hpp"
#include "nash/noise.hpp"
#include "nash/solver.hpp"
#include "skerry/error.hpp"

namespace skerry {
namespace {

using games::Examined;
using games::Examiner;
using games::Halt;
using games::Match;
using games::Vector;

struct Ending {
  Examined examined;
  StopReason stop;
};

NashResult conclude(const Game& game, Match& match, const Ending& ending) {
  Assessment assessment = assess(game, match, ending.examined);
  return {summarise(match, ending.stop), std::move(assessment)};
}

/// Checks a profile. If a limit cuts that short, a glance at it has to do.
template <class Check, class Glance>
Ending check_or_glance(Match& match, StopReason stop, Check check, Glance glance) {
  try {
    return {match.rules.noisy ? check_on_fresh_samples(
                                    match, glance(), games::samples_of(match.rules, match.options))
                              : check(),
            stop};
  } catch (const Halt& halt) {
    Examined examined = glance();
    examined.checked = false;
    return {std::move(examined), halt.reason};
  }
}

Ending check_pure(Match& match, Examiner& examiner, const Vector& profile, StopReason stop) {
  return check_or_glance(
      match, stop, [&] { return examiner.check(profile); },
      [&] { return examiner.glance(profile); });
}

/// The profile of least regret, for want of an equilibrium.
Ending fall_back(Match& match, Examiner& examiner, StopReason stop) {
  Examined best = examiner.best() ? *examiner.best()
                                  : examiner.glance(match.clamp((match.lower + match.upper) / 2));
  if (stop == StopReason::exhausted && (!best.checked || match.rules.noisy)) {
    return check_pure(match, examiner, best.profile, stop);
  }
  if (stop != StopReason::exhausted && examiner.best_mixed &&
      examiner.best_mixed->regret() < best.regret()) {
    best = *examiner.best_mixed;
    best.equilibrium = false;
  }
  best.checked = best.checked && !match.rules.noisy;
  return {std::move(best), stop};
}

Ending search(Match& match, Examiner& examiner) {
  try {
    if (auto found = games::solve(match, examiner)) {
      const StopReason stop = found->answers() ? StopReason::converged : StopReason::exhausted;
      return {std::move(*found), stop};
    }
  } catch (const Halt& halt) {
    return fall_back(match, examiner, halt.reason);
  }
  return fall_back(match, examiner, StopReason::exhausted);
}

void check_options(const NashOptions& options) {
  if (options.migration && options.migration->between != Topology::none) {
    throw Error(
        "a player's strategies cannot migrate to another's kingdom: leave migration.between "
        "at Topology::none");
  }
  if (options.method == Method::coevolution && options.strategies == Strategies::mixed) {
    throw Error("plain co-evolution finds only pure equilibria; use the default method");
  }
}

/// A command that fails at the very profile to be checked is at fault, and not the profile.
void refuse_failure(const Match& match, const Ending& ending) {
  const std::string failure = match.objective.failure();
  if (!failure.empty() && (ending.examined.responses.best == games::lost).all()) {
    throw Error(failure);
  }
}

}  // namespace

std::string_view name(Evidence evidence) {
  constexpr std::array names{"unchecked", "searched", "proved"};
  return names.at(static_cast<std::size_t>(evidence));
}

NashResult nash(const Game& game, const NashOptions& options) {
  check_options(options);
  Match match(game, options);
  Examiner examiner(match);
  if (options.method == Method::coevolution) {
    const auto [profile, stop] = games::coevolve(match, examiner);
    return conclude(game, match, check_pure(match, examiner, profile, stop));
  }
  games::prepare_to_solve(match);
  return conclude(game, match, search(match, examiner));
}

Equilibria all_equilibria(const Game& game, const NashOptions& options) {
  check_options(options);
  if (options.method == Method::coevolution) {
    throw Error("plain co-evolution finds one equilibrium at most; use the default method");
  }
  Match match(game, options);
  Examiner examiner(match);
  games::prepare_to_solve(match);
  games::Census census;
  Equilibria all;
  StopReason stop = StopReason::converged;
  try {
    if (can_be_listed(match)) {
      all.covers_mixed = list_equilibria(match, examiner, census);
    } else {
      take_census(match, examiner, census);
    }
  } catch (const Halt& halt) {
    stop = halt.reason;
    census.complete = false;
  }
  for (std::size_t i = 0; i < census.equilibria.size(); ++i) {
    Ending entry{census.equilibria[i], stop};
    if (match.rules.noisy) {
      const auto known = [&] { return census.equilibria[i]; };
      entry = check_or_glance(match, stop, known, known);
      stop = entry.stop;
    }
    if (entry.examined.checked && entry.examined.equilibrium) {
      all.equilibria.push_back(assess(game, match, entry.examined));
      all.equilibria.back().stable = census.stable[i];
    }
  }
  all.complete = census.complete && !match.rules.noisy;
  all.continuum = census.continuum;
  if (all.equilibria.empty()) {
    match.no_pure_equilibrium = all.complete;
    const Ending one =
        stop == StopReason::converged ? search(match, examiner) : fall_back(match, examiner, stop);
    stop = one.stop;
    Assessment assessment = assess(game, match, one.examined);
    if (assessment.equilibrium || assessment.approximate) {
      all.covers_mixed = !assessment.mixtures.empty();
      all.complete = false;
      all.equilibria.push_back(std::move(assessment));
    } else {
      all.best = std::move(assessment);
    }
  }
  static_cast<NashSummary&>(all) = summarise(match, stop);
  return all;
}

NashResult check(const Game& game, std::span<const double> profile, const NashOptions& options) {
  const Vector given = games::checked_profile(game, profile);
  Match match(game, options);
  match.choose_device(games::core_seconds(match, games::Effort::thorough));
  Examiner examiner(match);
  const Ending ending = check_pure(match, examiner, given, StopReason::generations);
  refuse_failure(match, ending);
  return conclude(game, match, ending);
}

NashResult check_mixed(const Game& game, const std::vector<Mixture>& mixtures,
                       const NashOptions& options) {
  const games::Mixtures given = games::checked_mixtures(game, mixtures);
  if (games::is_pure(given)) {
    std::vector<double> profile;
    for (const Mixture& mixture : given) {
      profile.insert(profile.end(), mixture[0].strategy.begin(), mixture[0].strategy.end());
    }
    return check(game, profile, options);
  }
  Match match(game, options);
  if (!games::Standoff::is_affordable(match, given)) {
    throw Error("the players' strategies combine in more ways than the limit of 100,000");
  }
  games::Standoff standoff(match, given);
  if (limits_couple_players(match)) {
    throw Error("mixed strategies need constraints that each depend on one player's variables");
  }
  // Each player's limits are its own, so any one atom of each makes a profile to try.
  games::Board board(match);
  std::optional<Breach> breach;
  for (std::size_t a = 0; !breach && !match.rules.limits.empty() &&
                          a < std::ranges::max(given, {}, &Mixture::size).size();
       ++a) {
    Vector profile(game.variables());
    for (int player = 0; player < game.players(); ++player) {
      match.part(profile, player) =
          games::as_vector(given[player][a % given[player].size()].strategy);
    }
    board.set(profile);
    const std::vector<Breach> broken = breaches(board);
    breach = broken.empty() ? breach : broken.front();
  }
  Ending ending = check_or_glance(
      match, StopReason::generations, [&] { return standoff.check(); },
      [&] { return standoff.examine(std::nullopt); });
  refuse_failure(match, ending);
  if (breach) {
    ending.examined.equilibrium = false;
    ending.examined.bound.reset();
    ending.examined.responses.gains[breach->player.value_or(0)] = -games::lost;
  }
  NashResult result = conclude(game, match, ending);
  result.breach = breach;
  return result;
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
      board.set(games::checked_profile(game, profile));
      responses.push_back(games::as_list(games::respond(board, games::Effort::brief).moves));
    }
  } catch (const Halt&) {
    return responses;
  }
  return responses;
}

}  // namespace skerry
