#include <algorithm>

#include "finite/methods.hpp"

namespace skerry::finite {
namespace {

/// Losses above this many typical ones are penalties, beside which rounding hides the rest. An
/// equilibrium seldom depends on their size, so the methods first see them capped.
constexpr double penalty = 1e3;

bool has_penalties(const Regrets& game) {
  for (int player = 0; player < game.players(); ++player) {
    if (game.greatest_loss(player) > 10 * penalty) {
      return true;
    }
  }
  return false;
}

bool pivot(const Regrets& game, int tries, Effort& effort, const Judge& judge) {
  bool found = false;
  const Judge impatient = [&](Candidate& candidate) {
    found = judge(candidate);
    return found || --tries == 0;
  };
  static_cast<void>(simplex(game, effort, impatient) || lemke_howson(game, effort, impatient));
  return found;
}

}  // namespace

bool search(const Table& table, Effort& effort, const Judge& judge) {
  const std::size_t movers = movers_of(table.sizes).size();
  if (scan_pure(table, effort, judge) || (movers > 2 && scan_pairs(table, effort, judge))) {
    return true;
  }
  if (movers < 2 || effort.spent()) {
    return false;
  }
  const Regrets game(table);
  const Judge measured = [&](Candidate& candidate) {
    candidate.regret = game.regret(candidate.profile);
    return judge(candidate);
  };
  const auto mild = has_penalties(game) ? std::optional(game.capped(penalty)) : std::nullopt;
  const Judge resettled = [&](Candidate& candidate) {
    if (const auto profile = settle(game, candidate.profile, effort, Start::supported)) {
      candidate = {*profile, supports_of(*profile)};
    }
    return measured(candidate);
  };
  if (movers == 2) {
    return (mild && pivot(*mild, 4, effort, resettled)) || pivot(game, 8, effort, measured);
  }
  for (int attempt = 0; !effort.spent() && game.strategies() <= max_smooth_strategies; ++attempt) {
    if ((mild && homotopy(*mild, attempt, effort, resettled)) ||
        homotopy(game, attempt, effort, measured)) {
      return true;
    }
  }
  return false;
}

}  // namespace skerry::finite
