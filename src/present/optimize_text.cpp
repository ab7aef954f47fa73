// Solutions in words and rows.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/source.hpp"
#include "optimize/points.hpp"
#include "present/optimize.hpp"

namespace skerry::present {
namespace {

using report::figure;

constexpr std::size_t max_rows = 40;
constexpr std::size_t max_front_rows = 12;
constexpr int max_front_variables = 6;

std::string_view why_it_stopped(StopReason stop) {
  switch (stop) {
    case StopReason::generations:
      return "Stopped at the limit on generations.";
    case StopReason::evaluations:
      return "Stopped at the limit on evaluations.";
    case StopReason::time:
      return "Stopped at the time limit.";
    case StopReason::target:
      return "Reached the target.";
    case StopReason::interrupted:
      return "Interrupted.";
    case StopReason::failed:
      return "Stopped because every evaluation failed.";
    case StopReason::exhausted:
      return "Stopped with nothing new to try.";
    case StopReason::callback:
      return "This is as far as the caller took it.";
    default:
      return "Stopped when it no longer improved.";
  }
}

std::string verdict_of(const OptimizeOutcome& outcome) {
  const OptimizeResult& result = outcome.result;
  const std::vector<Aim>& aims = outcome.file.problem.objectives;
  if (result.solutions.empty()) {
    return outcome.file.command || result.evaluations == 0
               ? "No evaluation gave a result."
               : "The objective is undefined or infinite at every point that was tried.";
  }
  if (!result.feasible()) {
    return fmt::format("No feasible point found. This one breaks the constraints least, by {}.",
                       figure(result.best().violation, 3));
  }
  if (aims.size() > 1) {
    return fmt::format("Found a front of {} point{}.", report::with_commas(result.solutions.size()),
                       result.solutions.size() == 1 ? "" : "s");
  }
  return fmt::format("The {} {} found is {}.", aims[0].maximized ? "greatest" : "least",
                     aims[0].name, figure(result.best().objectives[0], 10));
}

std::vector<std::string> values_of(const Problem& problem, const Solution& solution, int digits) {
  std::vector<std::string> values;
  for (const Variable& variable : problem.variables()) {
    for (int k = 0; k < variable.count(); ++k) {
      const double value = solution.x[values.size()];
      values.push_back(variable.labels.empty()
                           ? figure(value, variable.is_whole(value) ? 16 : digits)
                           : variable.label_of(value));
    }
  }
  return values;
}

/// A permutation is one row, and a long list loses its middle.
void add_point(report::Account& account, const OptimizeOutcome& outcome) {
  const Problem& problem = outcome.file.problem;
  const std::vector<std::string> values = values_of(problem, outcome.result.best(), 10);
  report::Rows& rows = account.rows = {{"variable", "value"}};
  for (auto value = values.begin(); const Variable& variable : problem.variables()) {
    if (variable.kind == VariableKind::permutation) {
      rows.push_back(
          {variable.name, fmt::format("{}", fmt::join(value, value + variable.size, " "))});
      value += variable.size;
    } else {
      for (const std::string& name : detail::point_names({&variable, 1})) {
        rows.push_back({name, *value++});
      }
    }
  }
  if (rows.size() > max_rows + 2) {
    *rows.erase(rows.begin() + max_rows / 2 + 1, rows.end() - max_rows / 2 - 1) = {"..."};
    account.notes.push_back(fmt::format("{} gives all {} variables.", outcome.request.in_full,
                                        report::with_commas(values.size())));
  }
}

/// Evenly spaced points, and the knee.
void add_front(report::Account& account, const OptimizeOutcome& outcome) {
  const Problem& problem = outcome.file.problem;
  const OptimizeResult& result = outcome.result;
  const bool narrow = problem.size() <= max_front_variables;
  std::vector<std::string>& heading = account.rows.emplace_back();
  std::ranges::transform(problem.objectives, std::back_inserter(heading), &Aim::name);
  if (narrow) {
    std::ranges::copy(detail::point_names(problem.variables()), std::back_inserter(heading));
  }
  heading.emplace_back();
  const std::size_t count = result.solutions.size();
  const std::size_t step = (count + max_front_rows - 1) / max_front_rows;
  for (std::size_t i = 0; i < count; ++i) {
    if (i % step == 0 || i + 1 == count || i == result.knee) {
      std::vector<std::string>& row = account.rows.emplace_back();
      for (const double objective : result.solutions[i].objectives) {
        row.push_back(figure(objective, 6));
      }
      if (narrow) {
        std::ranges::copy(values_of(problem, result.solutions[i], 6), std::back_inserter(row));
      }
      row.emplace_back(i == result.knee ? "knee" : "");
    }
  }
  if (step > 1 || !narrow) {
    account.notes.push_back(fmt::format("{} gives every point in full.", outcome.request.in_full));
  }
}

void add_broken(report::Account& account, const OptimizeOutcome& outcome) {
  const std::vector<double>& amounts = outcome.result.best().constraints;
  std::vector<std::pair<std::string, double>> broken;
  for (int j = 0; j < std::ssize(amounts); ++j) {
    const bool equality = j >= outcome.file.problem.goals().inequalities;
    const double by = equality ? std::abs(amounts[j]) : amounts[j];
    if (by > (equality ? outcome.request.options.tolerance : 0)) {
      if (broken.empty() || broken.back().first != outcome.file.constraints[j]) {
        broken.emplace_back(outcome.file.constraints[j], 0);
      }
      broken.back().second += by;
    }
  }
  broken.resize(std::min(broken.size(), max_front_rows));
  for (const auto& [text, by] : broken) {
    account.notes.push_back(fmt::format("Broken by {}: {}", figure(by, 3), io::printable(text)));
  }
}

}  // namespace

std::string message_of(const OptimizeOutcome& outcome) {
  return fmt::format("{} {}", verdict_of(outcome), why_it_stopped(outcome.result.stop));
}

report::Account account_of(const OptimizeOutcome& outcome) {
  const Problem& problem = outcome.file.problem;
  const OptimizeResult& result = outcome.result;
  report::Account account{problem.title, verdict_of(outcome), {}, {}};
  if (result.feasible() && problem.objectives.size() > 1) {
    add_front(account, outcome);
  } else if (!result.solutions.empty()) {
    add_point(account, outcome);
    add_broken(account, outcome);
  }
  if (result.failures > 0 && !result.solutions.empty()) {
    account.notes.push_back(fmt::format("{} of the evaluations failed.{}{}",
                                        report::with_commas(result.failures),
                                        result.failure.empty() ? "" : " In one, ", result.failure));
  }
  if (const auto known =
          std::ranges::count_if(problem.starts, [](const Start& s) { return !s.outputs.empty(); });
      result.resumed || known > 0) {
    account.notes.push_back(result.resumed ? "Went on from the checkpoint."
                                           : fmt::format("Started from {} logged evaluations.",
                                                         report::with_commas(known)));
  }
  account.notes.emplace_back(why_it_stopped(result.stop));
  account.notes.push_back(report::effort(result, outcome.request.options.seed));
  return account;
}

std::string as_csv(const OptimizeOutcome& outcome) {
  const Problem& problem = outcome.file.problem;
  std::vector<std::string> names = detail::point_names(problem.variables());
  // A variable keeps its name, so that the file can be read back.
  const auto add_name = [&](const std::string& name) {
    names.push_back(std::ranges::count(names, name) > 0 ? name + " (result)" : name);
  };
  std::ranges::for_each(problem.objectives, add_name, &Aim::name);
  add_name("violation");
  add_name("knee");
  std::string text = io::join_cells(names);
  for (const Solution& solution : outcome.result.solutions) {
    std::vector<std::string> cells = detail::point_cells(problem.variables(), solution.x);
    std::ranges::transform(solution.objectives, std::back_inserter(cells), io::number_cell);
    cells.push_back(io::number_cell(solution.violation));
    cells.emplace_back(&solution == &outcome.result.best() ? "1" : "0");
    text += io::join_cells(cells);
  }
  return text;
}

}  // namespace skerry::present
