// `skerry nash`: the command, and its result as text, as JSON and as a page.
#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "report/account.hpp"

namespace skerry::cli {

/// `text` is that of the game's file.
Exit run_nash(const NashCommand& command, std::string text);

struct NashOutcome {
  const NashCommand& command;
  const Game& game;
  Equilibria result;  ///< With one entry at most, but for `--all`.

  /// The first equilibrium, or else the best profile.
  [[nodiscard]] const Assessment& first() const {
    return result.best ? *result.best : result.equilibria.front();
  }
};

/// A long table loses its middle.
report::Account account_of(const NashOutcome& outcome);
std::string as_json(const NashOutcome& outcome);
/// `history` is regret against evaluations.
std::string as_page(const NashOutcome& outcome, const std::vector<report::Point>& history);

/// `given` is JSON, or the name of a file of it: a profile, or a whole result of `--json`.
std::vector<Mixture> read_profile(const Game& game, const std::string& given);

}  // namespace skerry::cli
