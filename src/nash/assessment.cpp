#include "nash/assessment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "nash/limits.hpp"
#include "nash/prices.hpp"
#include "nash/tidy.hpp"
#include "skerry/error.hpp"

namespace skerry::games {
namespace {

void add_prices(const Board& board, const Examined& examined, Assessment& assessment) {
  const Match& match = board.match;
  if (!match.rules.domains.empty()) {
    return;  // Whole numbers have no margin.
  }
  const Appraisal appraisal = appraise(board);
  if (match.rules.shared > 0) {
    assessment.variational = examined.priced_alike ? true : appraisal.variational;
  }
  if (!appraisal.prices) {
    return;
  }
  std::vector<Price>& prices = assessment.prices;
  for (Eigen::Index j = 0; const auto& [constraint, player] : sources_of(match)) {
    if (prices.empty() || prices.back().constraint != constraint ||
        prices.back().player != player) {
      prices.push_back({constraint, player, {}});
    }
    const double price = (*appraisal.prices)[j++];
    prices.back().parts.push_back(roundest(price, 1e-13 * std::abs(price)));
  }
}

void check_value(const Game& game, int k, double value) {
  const detail::Rulebook& rules = game.rules();
  const auto refuse = [&](const std::string& rule) {
    throw Error(fmt::format("{} is {} in the profile, but it must be {}", game.variable_name(k),
                            value, rule));
  };
  if (rules.discrete(k) && !rules.domains[k].choices.empty()) {
    if (std::ranges::count(rules.domains[k].choices, value) == 0) {
      refuse("one of its choices");
    }
  } else if (const auto [lower, upper] = game.bounds(k); !(value >= lower && value <= upper)) {
    refuse(fmt::format("from {} to {}", lower, upper));
  } else if (rules.discrete(k) && value != std::floor(value)) {
    refuse("a whole number");
  }
}

}  // namespace

Assessment assess(const Game& game, Match& match, const Examined& examined) {
  Assessment assessment;
  Vector payoffs = examined.responses.payoffs;
  if (!match.rules.limits.empty() && examined.mixtures.empty()) {
    Board board(match);
    board.set(examined.profile);
    if (const std::vector<Breach> broken = breaches(board); !broken.empty()) {
      assessment.breach = broken.front();
      payoffs = board.payoffs(examined.profile);
    } else if (examined.checked && examined.equilibrium) {
      add_prices(board, examined, assessment);
    }
  }
  payoffs = (payoffs == lost).select(std::numeric_limits<double>::quiet_NaN(), payoffs);
  for (const Role& role : game.roles()) {
    payoffs.segment(role.first, std::max(1, role.members)) *= role.minimizes ? -1 : 1;
  }
  assessment.profile = as_list(examined.profile);
  assessment.mixtures = is_pure(examined.mixtures) ? Mixtures() : examined.mixtures;
  assessment.payoffs = as_list(payoffs);
  assessment.deviations = as_list(examined.responses.moves);
  assessment.gains = as_list(examined.responses.gains);
  assessment.regret = examined.regret();
  assessment.equilibrium = examined.checked && examined.equilibrium;
  assessment.approximate = examined.approximate;
  if (assessment.equilibrium && assessment.mixtures.empty() && match.no_pure_equilibrium) {
    // Its gains are negligible, but it only borders on a jump, as in Bertrand's game.
    assessment.equilibrium = false;
    assessment.approximate = true;
  }
  if (examined.checked) {
    assessment.evidence = examined.bound ? Evidence::proved : Evidence::searched;
    assessment.bound = examined.bound.value_or(-lost);
    assessment.check_evaluations = examined.evaluations;
  }
  assessment.interval = examined.interval;
  return assessment;
}

NashSummary summarise(const Match& match, StopReason stop) {
  return {{stop, match.device, match.generations, match.spent(), match.run.seconds(),
           match.run.startup_seconds()},
          match.objective.failure(),
          match.no_pure_equilibrium};
}

Vector checked_profile(const Game& game, std::span<const double> profile) {
  if (std::ssize(profile) != game.variables()) {
    throw Error(fmt::format("the profile has {} values, but the game has {} variables",
                            profile.size(), game.variables()));
  }
  for (int k = 0; k < game.variables(); ++k) {
    check_value(game, k, profile[k]);
  }
  return as_vector(profile);
}

Mixtures checked_mixtures(const Game& game, Mixtures mixtures) {
  if (std::ssize(mixtures) != game.players()) {
    throw Error(fmt::format("the profile has {} mixtures, but the game has {} players",
                            mixtures.size(), game.players()));
  }
  for (int player = 0; player < game.players(); ++player) {
    const std::string name = game.player_name(player);
    double sum = 0;
    for (const auto& [probability, strategy] : mixtures[player]) {
      if (!(probability >= 0) || std::ssize(strategy) != game.box().width(player)) {
        throw Error(
            fmt::format("each of {}'s strategies needs a probability of 0 or more, and {} values",
                        name, game.box().width(player)));
      }
      for (int k = game.first_variable(player); const double value : strategy) {
        check_value(game, k++, value);
      }
      sum += probability;
    }
    if (!(std::abs(sum - 1) <= 1e-6)) {
      throw Error(fmt::format("{}'s probabilities add up to {:.10g}, and not to 1", name, sum));
    }
    std::erase_if(mixtures[player], [](const Atom& atom) { return atom.probability == 0; });
    normalise(mixtures[player]);
  }
  return mixtures;
}

}  // namespace skerry::games
