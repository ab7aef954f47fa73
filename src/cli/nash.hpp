// `skerry nash`: the command, and its result as text, as JSON and as a page.
#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "report/page.hpp"

namespace skerry::cli {

Exit run_nash(const NashCommand& command);

struct NashOutcome {
  const NashCommand& command;
  const Game& game;
  NashResult result;
};

/// The result in words, for a terminal and a page alike.
struct NashAccount {
  std::string verdict;
  report::Rows rows;
  std::vector<std::string> notes;
};

/// A long table loses its middle.
NashAccount account_of(const NashOutcome& outcome);
std::string as_text(const NashOutcome& outcome);
std::string as_json(const NashOutcome& outcome);
/// `history` is regret against evaluations.
std::string as_page(const NashOutcome& outcome, const std::vector<report::Point>& history);

/// `given` is JSON, or the name of a file of it: a profile, or a whole result of `--json`.
std::vector<double> read_profile(const Game& game, const std::string& given);

}  // namespace skerry::cli
