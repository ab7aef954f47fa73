#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/console.hpp"
#include "cli/sweep.hpp"
#include "io/records.hpp"

namespace skerry::cli {
namespace {

std::string heading(const SweepOutcome& outcome) {
  std::vector<std::string> names;
  names.reserve(outcome.sweep.axes.size() + outcome.sweep.width());
  for (const SweepAxis& axis : outcome.sweep.axes) {
    names.push_back(axis.name);
  }
  for (const auto& variable : outcome.columns.variables) {
    names.push_back(variable.name);
  }
  for (const auto& player : outcome.columns.players) {
    names.push_back("payoff " + player.name);
  }
  for (const std::string& price : outcome.columns.prices) {
    names.push_back("price " + price);
  }
  for (const std::string name : {"regret", "bound", "evidence", "equilibrium", "mixtures"}) {
    if (name != "mixtures" || !outcome.sweep.mixtures.empty()) {
      names.push_back(std::ranges::count(names, name) > 0 ? name + " (result)" : name);
    }
  }
  std::ranges::transform(names, names.begin(), io::text_cell);
  return io::join_cells(names);
}

/// Such as `guard: 0.25 (x = 0) + 0.75 (x = 1); thief: ...`.
std::string mixtures_text(const SweepColumns& columns, const std::vector<Mixture>& mixtures) {
  std::vector<std::string> players;
  for (std::size_t player = 0; player < mixtures.size(); ++player) {
    std::vector<std::string> atoms;
    for (const auto& [probability, strategy] : mixtures[player]) {
      std::vector<std::string> values;
      for (std::size_t k = columns.players[player].first; const double value : strategy) {
        const SweepColumns::Column& column = columns.variables[k++];
        if (!std::isnan(value)) {
          values.push_back(column.name + " = " +
                           (column.variable->labels.empty() ? io::number_cell(value)
                                                            : column.variable->label_of(value)));
        }
      }
      atoms.push_back(fmt::format("{} ({})", probability, fmt::join(values, ", ")));
    }
    if (!atoms.empty()) {
      players.push_back(
          fmt::format("{}: {}", columns.players[player].name, fmt::join(atoms, " + ")));
    }
  }
  return fmt::format("{}", fmt::join(players, "; "));
}

void add_row(const SweepOutcome& outcome, std::string& text, std::size_t number) {
  const Sweep& sweep = outcome.sweep;
  const SweepRow& row = sweep.rows[number];
  const auto add = [&](double value) {
    if (!std::isnan(value)) {
      add_number(text, value);
    }
    text += ',';
  };
  for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis) {
    add(sweep.parameter(number, axis));
  }
  for (std::size_t k = 0; k < sweep.variables; ++k) {
    if (outcome.columns.variables[k].variable->labels.empty()) {
      add(sweep.profile(number)[k]);
    } else {
      const std::string* word = outcome.word(number, k);
      text += (word != nullptr ? io::text_cell(*word) : "") + ',';
    }
  }
  std::ranges::for_each(sweep.payoffs(number), add);
  std::ranges::for_each(sweep.prices(number), add);
  add(row.regret);
  add(row.bound);
  text += name(row.evidence);
  if (row.approximate) {
    text += ",approximate";
  } else {
    text += row.equilibrium ? ",true" : ",false";
  }
  if (!sweep.mixtures.empty()) {
    text += ',';
    text +=
        row.mixed ? io::text_cell(mixtures_text(outcome.columns, sweep.mixtures.at(number))) : "";
  }
  text += '\n';
}

}  // namespace

void print_csv(const SweepOutcome& outcome) {
  print_result(heading(outcome));
  print_rows(outcome, "", [&](std::string& text, std::size_t row) { add_row(outcome, text, row); });
}

}  // namespace skerry::cli
