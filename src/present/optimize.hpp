// The answer for a problem, as text, JSON, CSV and a page.
#pragma once

#include <string>
#include <vector>

#include "optimize/problem_file.hpp"
#include "present/request.hpp"
#include "report/account.hpp"
#include "report/page.hpp"

namespace skerry::present {

struct OptimizeOutcome {
  const OptimizeRequest& request;
  const detail::ProblemFile& file;
  OptimizeResult result;
};

/// The verdict, and why the search stopped.
std::string message_of(const OptimizeOutcome& outcome);
report::Account account_of(const OptimizeOutcome& outcome);
std::string as_json(const OptimizeOutcome& outcome);
/// A row for each solution.
std::string as_csv(const OptimizeOutcome& outcome);
/// `history` is the best objective against evaluations.
std::string as_page(const OptimizeOutcome& outcome, const std::vector<report::Point>& history);

/// JSON for a point, a list of points, or a whole result.
std::vector<Start> starts_in_json(const Problem& problem, const std::string& text);

}  // namespace skerry::present
