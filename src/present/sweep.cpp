#include "present/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace skerry::present {
namespace {

std::string subscript(int count, int place) {
  return count > 0 ? fmt::format("[{}]", place + 1) : "";
}

}  // namespace

SweepColumns::SweepColumns(const Sweep& sweep) {
  for (const Role& role : sweep.roles) {
    for (int member = 0; member < std::max(1, role.members); ++member) {
      const std::string who = subscript(role.members, member);
      players.push_back({role.name + who, nullptr, &role, variables.size()});
      for (const Role::Variable& variable : role.variables) {
        for (int k = 0; k < variable.count(); ++k) {
          variables.push_back({variable.name + who + subscript(variable.size, k), &variable});
        }
      }
    }
  }
  for (std::size_t j = 0; j < sweep.price_list.size(); ++j) {
    const auto [constraint, player, part] = sweep.price_list[j];
    const bool several =
        part > 0 || (j + 1 < sweep.price_list.size() && sweep.price_list[j + 1].part > 0);
    prices.push_back(sweep.constraints[constraint] +
                     (several ? fmt::format(" (part {})", part + 1) : "") +
                     (player ? " for " + players[*player].name : ""));
  }
}

const std::string* SweepOutcome::word(std::size_t row, std::size_t variable) const {
  const Role::Variable& named = *columns.variables[variable].variable;
  const double value = sweep.profile(row)[variable];
  if (named.labels.empty() || !(value >= 1)) {
    return nullptr;
  }
  if (sweep.rows[row].mixed) {
    const auto owner = std::prev(
        std::ranges::upper_bound(columns.players, variable, {}, &SweepColumns::Column::first));
    for (const Atom& atom : sweep.mixtures.at(row)[owner - columns.players.begin()]) {
      if (atom.strategy[variable - owner->first] != value) {
        return nullptr;
      }
    }
  }
  return &named.label_of(value);
}

std::vector<std::string> shortfalls(const Sweep& sweep) {
  const std::string games = report::with_commas(sweep.rows.size());
  const std::size_t done = std::ranges::count_if(sweep.rows, &SweepRow::done);
  const std::size_t unanswered = std::ranges::count_if(sweep.rows, [](const SweepRow& row) {
    return row.done && !row.equilibrium && !row.approximate;
  });
  std::vector<std::string> notes;
  if (done < sweep.rows.size()) {
    notes.push_back(fmt::format("{} after {} of {} games.",
                                sweep.stop == StopReason::time ? "Time ran out" : "Interrupted",
                                report::with_commas(done), games));
  }
  if (unanswered > 0) {
    notes.push_back(fmt::format("No equilibrium was found for {} of {} games.",
                                report::with_commas(unanswered), games));
  }
  if (!sweep.failures.empty()) {
    notes.push_back(fmt::format("{} of those failed, first {}",
                                report::with_commas(sweep.failures.size()),
                                sweep.failures.begin()->second));
  }
  return notes;
}

report::Account account_of(const SweepOutcome& outcome) {
  const Sweep& sweep = outcome.sweep;
  const auto count = [&](auto holds) {
    return report::with_commas(std::ranges::count_if(sweep.rows, holds));
  };
  const auto checked = [&](Evidence evidence) {
    return count([&](const SweepRow& row) { return row.equilibrium && row.evidence == evidence; });
  };
  report::Account account{
      sweep.title,
      fmt::format("Found an equilibrium in {} of {} games: {} proved, and {} searched.",
                  count(&SweepRow::equilibrium), report::with_commas(sweep.rows.size()),
                  checked(Evidence::proved), checked(Evidence::searched)),
      {{"parameter", "from", "to", "values"}},
      shortfalls(sweep)};
  for (const auto& [name, from, to, steps] : sweep.axes) {
    account.rows.push_back(
        {name, report::figure(from, 10), report::figure(to, 10), report::with_commas(steps)});
  }
  if (!account.notes.empty()) {
    account.notes.emplace_back("The charts are blank where a game has no answer.");
  }
  if (std::ranges::any_of(sweep.rows, &SweepRow::approximate)) {
    account.notes.push_back(
        fmt::format("{} more have an approximate one.", count(&SweepRow::approximate)));
  }
  if (!sweep.mixtures.empty()) {
    account.notes.push_back(
        fmt::format("Strategies are mixed in {} of the games, and their means are drawn.",
                    count(&SweepRow::mixed)));
  }
  account.notes.push_back(report::effort(sweep, outcome.request.options.seed));
  return account;
}

}  // namespace skerry::present
