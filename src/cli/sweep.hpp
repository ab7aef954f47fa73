// `skerry nash --sweep`: the command, and its result as CSV, as JSON and as a page.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/arguments.hpp"

namespace skerry::cli {

/// `text` is that of the game's file.
Exit run_sweep(const NashCommand& command, const std::string& text);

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
  const NashCommand& command;
  const Sweep& sweep;
  SweepColumns columns{sweep};

  /// The word that a variable has in a row. None if it is a number, or mixes several words.
  [[nodiscard]] const std::string* word(std::size_t row, std::size_t variable) const;
};

/// The fewest digits that read back as the same number.
void add_number(std::string& text, double value);

/// Prints the text of each row that is done, with `between` them. Many threads call `add_row`.
void print_rows(const SweepOutcome& outcome, std::string_view between,
                const std::function<void(std::string&, std::size_t)>& add_row);

void print_csv(const SweepOutcome& outcome);
void print_json(const SweepOutcome& outcome);
std::string as_page(const SweepOutcome& outcome);

/// Sentences on the games that are missing or have no equilibrium.
std::vector<std::string> shortfalls(const Sweep& sweep);

}  // namespace skerry::cli
