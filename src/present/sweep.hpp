// A sweep's columns, and the sweep in words and as a page.
#pragma once

#include <string>
#include <vector>

#include "present/request.hpp"
#include "report/account.hpp"
#include "skerry/sweep.hpp"

namespace skerry::present {

/// The places in a sweep's rows, by name.
struct SweepColumns {
  explicit SweepColumns(const Sweep& sweep);

  struct Column {
    std::string name;
    const Role::Variable* variable = nullptr;  ///< For a variable.
    const Role* role = nullptr;                ///< For a player.
    std::size_t first = 0;                     ///< A player's first variable.
  };

  std::vector<Column> variables;
  std::vector<Column> players;
  std::vector<std::string> prices;
};

struct SweepOutcome {
  const NashRequest& request;
  const Sweep& sweep;
  SweepColumns columns{sweep};

  /// The word that a variable has in a row. None if it is a number, or mixes several words.
  [[nodiscard]] const std::string* word(std::size_t row, std::size_t variable) const;
};

report::Account account_of(const SweepOutcome& outcome);
std::string as_page(const SweepOutcome& outcome);

/// Sentences on the games that are missing or have no equilibrium.
std::vector<std::string> shortfalls(const Sweep& sweep);

}  // namespace skerry::present
