// The answer for a game, as text, as JSON and as a page.
#pragma once

#include <string>
#include <vector>

#include "present/request.hpp"
#include "report/account.hpp"

namespace skerry::present {

struct NashOutcome {
  const NashRequest& request;
  const Game& game;
  Equilibria result;  ///< With one entry at most, unless all were asked for.

  /// The first equilibrium, or else the best profile.
  [[nodiscard]] const Assessment& first() const {
    return result.best ? *result.best : result.equilibria.front();
  }
};

/// Solves the game, or checks `profile`, as the request says.
Equilibria answer(const NashRequest& request, const Game& game,
                  const std::vector<Mixture>& profile);

/// A long table loses its middle.
report::Account account_of(const NashOutcome& outcome);
std::string as_json(const NashOutcome& outcome);
/// `history` is regret against evaluations.
std::string as_page(const NashOutcome& outcome, const std::vector<report::Point>& history);

/// `text` is JSON: a profile, or a whole result.
std::vector<Mixture> read_profile(const Game& game, const std::string& text);

}  // namespace skerry::present
