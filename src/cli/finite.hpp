// `skerry nash` for a finite game: the command, and its result as text, as JSON and as a page.
#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "report/account.hpp"
#include "skerry/finite.hpp"

namespace skerry::cli {

Exit run_finite(const NashCommand& command, const FiniteGame& game);

struct FiniteOutcome {
  const NashCommand& command;
  const FiniteGame& game;
  FiniteEquilibria list;                 ///< Without --all, it has one at most.
  std::optional<FiniteAssessment> best;  ///< What was checked or reached, if it is no equilibrium.

  /// The one profile that there is without --all.
  [[nodiscard]] const FiniteAssessment& only() const {
    return best ? *best : list.equilibria.front();
  }
};

report::Account account_of(const FiniteOutcome& outcome);
std::string as_json(const FiniteOutcome& outcome);
std::string as_page(const FiniteOutcome& outcome);

/// `given` is JSON, or the name of a file of it: a profile, or a whole result of `--json`.
std::vector<std::vector<std::string>> read_mixtures(const FiniteGame& game,
                                                    const std::string& given);

}  // namespace skerry::cli
