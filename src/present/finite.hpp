// The answer for a finite game, as text, as JSON and as a page.
#pragma once

#include <string>
#include <vector>

#include "present/request.hpp"
#include "report/account.hpp"
#include "skerry/finite.hpp"

namespace skerry::present {

struct FiniteOutcome {
  const NashRequest& request;
  const FiniteGame& game;
  FiniteEquilibria list;                 ///< One at most, unless all were asked for.
  std::optional<FiniteAssessment> best;  ///< What was checked or reached, if it is no equilibrium.

  /// The one profile that there is unless all were asked for.
  [[nodiscard]] const FiniteAssessment& only() const {
    return best ? *best : list.equilibria.front();
  }
};

/// Solves the game, or checks `profile`, as the request says.
FiniteOutcome answer(const NashRequest& request, const FiniteGame& game,
                     const std::vector<std::vector<std::string>>& profile);

report::Account account_of(const FiniteOutcome& outcome);
std::string as_json(const FiniteOutcome& outcome);
std::string as_page(const FiniteOutcome& outcome);

/// `text` is JSON: a profile, or a whole result.
std::vector<std::vector<std::string>> read_mixtures(const FiniteGame& game,
                                                    const std::string& text);

}  // namespace skerry::present
