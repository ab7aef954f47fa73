// `skerry optimize`: the command, and its result as text, JSON, CSV and a page.
#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "optimize/problem_file.hpp"
#include "report/account.hpp"
#include "report/page.hpp"

namespace skerry::cli {

Exit run_optimize(const OptimizeCommand& command);

struct OptimizeOutcome {
  const OptimizeCommand& command;
  const detail::ProblemFile& file;
  OptimizeResult result;
};

report::Account account_of(const OptimizeOutcome& outcome);
std::string as_json(const OptimizeOutcome& outcome);
/// A row for each solution.
std::string as_csv(const OptimizeOutcome& outcome);
/// `history` is the best objective against evaluations.
std::string as_page(const OptimizeOutcome& outcome, const std::vector<report::Point>& history);

/// JSON for a point, a list of points, or a whole result of `--json`.
std::vector<Start> starts_in_json(const Problem& problem, const std::string& text);

}  // namespace skerry::cli
