#include <fmt/core.h>

#include <algorithm>

#include "finite/table.hpp"
#include "present/finite.hpp"

namespace skerry::present {
namespace {

using report::figure;

/// A short fraction as it is, and a long one as a decimal.
std::string number(const std::string& fraction, double value) {
  constexpr std::size_t max_length = 13;
  const bool power_of_ten =
      fraction.ends_with("000") && fraction.find("/1000") != std::string::npos;
  return fraction.size() <= max_length && !power_of_ten ? fraction : figure(value, 10);
}

std::string_view cause_of(StopReason stop) {
  if (stop == StopReason::interrupted) {
    return "Ctrl-C came first";
  }
  return stop == StopReason::time
             ? "the time ran out"
             : "the work or the list reached its limit. A time limit allows more work";
}

std::string verdict_of(const FiniteOutcome& outcome) {
  const FiniteAssessment& result = outcome.only();
  const std::string regret = figure(result.regret, 3);
  if (!outcome.request.check) {
    return result.equilibrium
               ? "Found an equilibrium."
               : fmt::format("No equilibrium found: {}. The least regret reached is {}.",
                             cause_of(outcome.list.stop), regret);
  }
  if (!result.equilibrium) {
    return fmt::format("This is not an equilibrium: its regret is {}.", regret);
  }
  return result.bound == 0 ? "This is an equilibrium."
                           : "This is an equilibrium, but for the rounding of its probabilities.";
}

void describe_one(const FiniteOutcome& outcome, report::Account& account) {
  constexpr std::size_t max_strategies = 20;
  const FiniteGame& game = outcome.game;
  const FiniteAssessment& result = outcome.only();
  account.verdict = verdict_of(outcome);
  account.rows = {{"player", "strategy", "probability", "payoff", "regret"}};
  if (!result.equilibrium) {
    account.rows.front().emplace_back("best deviation");
  }
  for (int player = 0; player < game.players(); ++player) {
    const std::vector<int> support = finite::support_of(result.profile[player]);
    const std::size_t first = account.rows.size();
    for (const int s : std::span(support).first(std::min(support.size(), max_strategies))) {
      account.rows.push_back({"", game.strategy_name(player, s),
                              number(result.fractions[player][s], result.profile[player][s])});
    }
    std::vector<std::string>& row = account.rows[first];
    row[0] = game.player_name(player);
    row.push_back(number(result.payoff_fractions[player], result.payoffs[player]));
    row.push_back(figure(result.gains[player], 3));
    if (!result.equilibrium && result.gains[player] > 0) {
      row.push_back(game.strategy_name(player, result.deviations[player]));
    }
    if (support.size() > max_strategies) {
      account.rows.push_back({"", fmt::format("... {} more", support.size() - max_strategies)});
    }
  }
}

std::string mixture_of(const FiniteGame& game, const FiniteAssessment& result, int player) {
  constexpr std::size_t max_strategies = 8;
  const std::vector<int> support = finite::support_of(result.profile[player]);
  if (support.size() == 1) {
    return game.strategy_name(player, support.front());
  }
  std::string text;
  for (const int s : std::span(support).first(std::min(support.size(), max_strategies))) {
    text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", game.strategy_name(player, s),
                        number(result.fractions[player][s], result.profile[player][s]));
  }
  return support.size() > max_strategies ? text + ", ..." : text;
}

std::string verdict_of(const FiniteEquilibria& list) {
  const std::size_t count = list.equilibria.size();
  if (count == 0) {
    return fmt::format("No equilibrium found: {}.", cause_of(list.stop));
  }
  std::string text = fmt::format("Found {} {}.", report::with_commas(count),
                                 count == 1 ? "equilibrium" : "equilibria");
  if (list.complete) {
    return text + " There are no others.";
  }
  text += list.continuum ? " There is a continuum of equilibria." : "";
  if (list.corners) {
    return text + " The list has all its corners, and every equilibrium outside it.";
  }
  return text + fmt::format(" There may be others: {}.", list.stop == StopReason::converged
                                                             ? "the game is degenerate"
                                                             : cause_of(list.stop));
}

void describe_all(const FiniteOutcome& outcome, report::Account& account) {
  constexpr std::size_t max_shown = 100;
  const FiniteGame& game = outcome.game;
  const std::vector<FiniteAssessment>& all = outcome.list.equilibria;
  account.verdict = verdict_of(outcome.list);
  if (all.empty()) {
    return;
  }
  account.rows = {{"", "kind", "player", "payoff", "strategy (probability)"}};
  for (std::size_t i = 0; i < std::min(all.size(), max_shown); ++i) {
    for (int player = 0; player < game.players(); ++player) {
      account.rows.push_back({"", "", game.player_name(player),
                              number(all[i].payoff_fractions[player], all[i].payoffs[player]),
                              mixture_of(game, all[i], player)});
      if (player == 0) {
        account.rows.back()[0] = std::to_string(i + 1);
        account.rows.back()[1] = fmt::format("{}{}", all[i].stable ? "stable" : "unstable",
                                             all[i].continuum ? ", in a continuum" : "");
      }
    }
  }
  if (all.size() > max_shown) {
    account.notes.push_back(
        fmt::format("{} gives all {}.", outcome.request.in_full, report::with_commas(all.size())));
  }
  account.notes.emplace_back("Best responses lead back to a stable equilibrium from all sides.");
}

}  // namespace

report::Account account_of(const FiniteOutcome& outcome) {
  const FiniteEquilibria& list = outcome.list;
  report::Account account{outcome.game.title(), {}, {}, {}};
  outcome.request.all ? describe_all(outcome, account) : describe_one(outcome, account);
  if (outcome.request.options.strategies == Strategies::pure && !outcome.request.check) {
    if (list.equilibria.empty() && list.stop == StopReason::converged) {
      account.verdict = "This game has no pure equilibrium.";
      account.rows.clear();
    } else {
      account.notes.emplace_back("Mixed strategies were left out.");
    }
  }
  if (!list.equilibria.empty()) {
    const double bound =
        std::ranges::max_element(list.equilibria, {}, &FiniteAssessment::bound)->bound;
    // Raised, so that rounding it for show cannot lower it.
    account.notes.push_back(
        fmt::format("Proved in rational arithmetic: no player gains {} by deviating alone.",
                    bound == 0 ? "anything" : "more than " + figure(bound * 1.05, 2)));
  }
  account.notes.push_back(fmt::format("On the CPU in {}, with seed {}.",
                                      report::duration(list.seconds),
                                      outcome.request.options.seed));
  return account;
}

}  // namespace skerry::present
