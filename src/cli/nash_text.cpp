#include <fmt/core.h>

#include <algorithm>

#include "cli/nash.hpp"

namespace skerry::cli {
namespace {

using report::figure;

std::string verdict_of(const NashOutcome& outcome) {
  const NashResult& result = outcome.result;
  if (result.equilibrium) {
    return outcome.command.check ? "This is an equilibrium." : "Found an equilibrium.";
  }
  const std::string regret = figure(result.regret, 3);
  std::string limit;
  if (result.stop == StopReason::interrupted) {
    limit = "Interrupted";
  } else if (!result.checked && result.stop != StopReason::exhausted) {
    limit = result.stop == StopReason::time ? "Out of time" : "Out of evaluations";
  }
  if (!limit.empty()) {
    return limit +
           " before an equilibrium was confirmed. The best so far may have more regret than shown.";
  }
  if (outcome.command.check) {
    return fmt::format("This is not an equilibrium: its regret is {}.", regret);
  }
  return fmt::format("No equilibrium found. The least regret reached is {}.", regret);
}

/// A row for each variable, with the player's own figures beside its first.
std::vector<std::string> row_of(const NashOutcome& outcome, int player, int variable, bool first) {
  const Game& game = outcome.game;
  const NashResult& result = outcome.result;
  const auto setting = [&](const std::vector<double>& profile) {
    return fmt::format("{} = {}", game.variable_name(variable), figure(profile[variable], 10));
  };
  std::vector<std::string> row{"", setting(result.profile), "", ""};
  if (first) {
    row = {game.player_name(player), row[1], figure(result.payoffs[player], 10),
           figure(result.gains[player], 3)};
    row[2] += game.role_of(player).minimizes ? " (cost)" : "";
  }
  if (!result.equilibrium) {
    // A deviation just past a tie differs only in its last digits.
    const double deviation = result.deviations[variable];
    const bool hidden =
        setting(result.deviations) == row[1] && deviation != result.profile[variable];
    const std::string shown = hidden
                                  ? fmt::format("{} = {}", game.variable_name(variable), deviation)
                                  : setting(result.deviations);
    row.push_back(result.gains[player] > 0 ? shown : "");
  }
  return row;
}

}  // namespace

report::Account account_of(const NashOutcome& outcome) {
  constexpr int max_rows = 40;
  const Game& game = outcome.game;
  const NashResult& result = outcome.result;
  report::Account account{
      game.title(), verdict_of(outcome), {{"player", "strategy", "payoff", "regret"}}, {}};
  if (!result.equilibrium) {
    account.rows.front().emplace_back("best deviation");
  }

  // The player with the most to gain stays in view.
  const auto worst = std::ranges::max_element(result.gains) - result.gains.begin();
  bool skipping = false;
  for (int player = 0; player < game.players(); ++player) {
    const int first = game.first_variable(player);
    for (int variable = first; variable < game.first_variable(player + 1); ++variable) {
      const bool shown =
          variable < max_rows / 2 || variable >= game.variables() - max_rows / 2 ||
          (!result.equilibrium && player == worst && variable < first + max_rows / 2);
      if (shown) {
        account.rows.push_back(row_of(outcome, player, variable, variable == first || skipping));
      } else if (!skipping) {
        account.rows.push_back({"..."});
      }
      skipping = !shown;
    }
  }
  if (game.variables() > max_rows) {
    account.notes.push_back(
        fmt::format("--json gives all {} variables.", report::with_commas(game.variables())));
  }
  account.notes.emplace_back(
      "Regret is the best gain that a search found for a player who deviates alone. It is not a "
      "proof.");
  account.notes.push_back(report::effort(result, outcome.command.options.seed));
  return account;
}

}  // namespace skerry::cli
