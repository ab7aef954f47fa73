#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/source.hpp"
#include "present/nash.hpp"

namespace skerry::present {
namespace {

using report::figure;

constexpr int max_rows = 40;

std::string list_verdict(const Equilibria& result) {
  const std::size_t count = result.equilibria.size();
  const std::string_view kind = result.covers_mixed ? "" : " pure";
  std::string verdict = fmt::format("Found {}{} {}.", report::with_commas(count), kind,
                                    count == 1 ? "equilibrium" : "equilibria");
  if (result.continuum) {
    return verdict + " They stand for a continuum, so there are infinitely many.";
  }
  if (result.complete) {
    return verdict + fmt::format(" There is no other{} one.", kind);
  }
  return verdict + (result.stop == StopReason::converged ? " There may be others."
                                                         : " The search was cut short.");
}

std::string failing_verdict(const NashOutcome& outcome) {
  const Equilibria& result = outcome.result;
  const Assessment& best = outcome.first();
  const bool checking = outcome.request.check;
  std::string limit;
  if (result.stop == StopReason::interrupted) {
    limit = "Interrupted";
  } else if (best.evidence == Evidence::unchecked && result.stop != StopReason::exhausted) {
    limit = result.stop == StopReason::time ? "Out of time" : "Out of evaluations";
  }
  if (!limit.empty()) {
    return limit +
           " before an equilibrium was confirmed. The best so far may have more regret than shown.";
  }
  if (const auto& breach = best.breach) {
    const std::string how = fmt::format(
        "{} {} by {}",
        breach->player ? outcome.game.player_name(*breach->player) + " breaks" : "it breaks",
        io::printable(outcome.game.constraints()[breach->constraint]), figure(breach->amount, 3));
    return checking
               ? fmt::format("This is not an equilibrium: {}.", how)
               : fmt::format("No equilibrium found that meets the constraints. In this profile {}.",
                             how);
  }
  if (best.interval && best.interval->lower == 0 && std::isfinite(best.regret)) {
    return "The noise is too great to tell whether this is an equilibrium; take more samples.";
  }
  if (best.regret == 0 && best.evidence != Evidence::unchecked) {
    return "No equilibrium here: beside this profile a payoff grows without bound.";
  }
  const std::string regret = figure(best.regret, 3);
  if (checking) {
    return fmt::format("This is not an equilibrium: its regret is {}.", regret);
  }
  return fmt::format("No equilibrium found. The least regret reached is {}.",

                     regret);
}

std::string verdict_of(const NashOutcome& outcome) {
  const Assessment& first = outcome.first();
  if (outcome.result.best) {
    return failing_verdict(outcome);
  }
  if (first.approximate) {
    return fmt::format(
        "Found an approximate {}equilibrium: a player can still gain {}. No exact one with "
        "finitely many strategies turned up.",
        first.mixtures.empty() ? "" : "mixed ",
        first.regret > 0 ? figure(first.regret, 3) : "less than rounding shows");
  }
  const std::string_view noise = first.interval ? ", as far as the noise lets it be told" : "";
  if (outcome.request.check) {
    return fmt::format("This is an equilibrium{}.", noise);
  }
  if (outcome.request.all) {
    return list_verdict(outcome.result);
  }
  const std::string_view kind = first.variational.value_or(false) ? "a variational" : "an";
  return fmt::format("Found {} equilibrium{}.", first.mixtures.empty() ? kind : "a mixed", noise);
}

/// A row for each variable of each strategy, with the player's own figures beside its first.
class Tabulator {
 public:
  Tabulator(const Game& game, const Assessment& result, bool mixed, int room)
      : game_(game), result_(result), mixed_(mixed), room_(room) {}

  void add_to(report::Rows& rows) {
    int total = 0;
    for (int player = 0; player < game_.players(); ++player) {
      total += lines_of(player);
    }
    // The player with the most to gain stays in view, and so does each of a few who mix.
    const auto worst = std::ranges::max_element(result_.gains) - result_.gains.begin();
    const bool each = !result_.mixtures.empty() && game_.players() <= room_ / 8;
    bool skipping = false;
    for (int player = 0, line = 0; player < game_.players(); ++player) {
      for (int own = 0, lines = lines_of(player); own < lines; ++own, ++line) {
        const int half = room_ / 2 / (each ? game_.players() : 1);
        const bool shown =
            total <= room_ ||
            (each ? own < half || own >= lines - half : line < half || line >= total - half) ||
            (fails() && player == worst && own < half);
        if (shown) {
          rows.push_back(row_of(player, own, own == 0 || (skipping && !each)));
        } else if (!skipping) {
          rows.push_back({"..."});
          cut = true;
        }
        skipping = !shown;
      }
    }
  }

  bool cut = false;

 private:
  [[nodiscard]] bool fails() const { return !result_.equilibrium && !result_.approximate; }
  [[nodiscard]] int lines_of(int player) const {
    const auto atoms = result_.mixtures.empty() ? 1 : result_.mixtures[player].size();
    return static_cast<int>(atoms) * game_.box().width(player);
  }

  [[nodiscard]] std::string setting(int variable, double value, int digits = 10) const {
    const Role::Variable& about = game_.variable_at(variable);
    return fmt::format("{} = {}", game_.variable_name(variable),
                       about.labels.empty() ? figure(value, about.is_whole(value) ? 16 : digits)
                                            : about.label_of(value));
  }

  [[nodiscard]] std::vector<std::string> row_of(int player, int line, bool first) const {
    const int width = game_.box().width(player);
    const int variable = game_.first_variable(player) + line % width;
    const Atom* atom = result_.mixtures.empty() ? nullptr : &result_.mixtures[player][line / width];
    const double value = atom != nullptr ? atom->strategy[line % width] : result_.profile[variable];
    std::vector<std::string> row{"", setting(variable, value), "", ""};
    if (first) {
      row = {game_.player_name(player), row[1],
             figure(result_.payoffs[player], result_.interval ? 5 : 10),
             figure(result_.gains[player], 3)};
      row[2] += game_.role_of(player).minimizes ? " (cost)" : "";
    }
    if (fails()) {
      // A deviation just past a tie differs only in its last digits.
      const double deviation = result_.deviations[variable];
      const bool hidden = setting(variable, deviation) == row[1] && deviation != value;
      row.push_back(result_.gains[player] > 0 && line < width
                        ? setting(variable, deviation, hidden ? 17 : 10)
                        : "");
    }
    if (mixed_) {
      row.insert(row.begin() + 2,
                 line % width == 0 ? figure(atom != nullptr ? atom->probability : 1, 10) : "");
    }
    return row;
  }

  const Game& game_;
  const Assessment& result_;
  bool mixed_;
  int room_;
};

void add_table(const NashOutcome& outcome, report::Account& account) {
  constexpr int max_listed = 20;
  const Equilibria& result = outcome.result;
  const auto shown = result.best ? std::span(&*result.best, 1) : std::span(result.equilibria);
  const bool mixed =
      std::ranges::any_of(shown, [](const Assessment& a) { return !a.mixtures.empty(); });
  const bool numbered = outcome.request.all && !result.best;
  std::vector<std::string> heading{"player", "strategy", "payoff", "regret"};
  if (mixed) {
    heading.insert(heading.begin() + 2, "probability");
  }
  if (result.best) {
    heading.emplace_back("best deviation");
  }
  if (numbered) {
    heading.insert(heading.begin(), "equilibrium");
  }
  account.rows = {heading};
  bool cut = std::ssize(shown) > max_listed;
  for (int number = 1;
       const Assessment& each : shown.first(std::min<std::size_t>(shown.size(), max_listed))) {
    report::Rows rows;
    Tabulator tabulator(outcome.game, each, mixed, shown.size() > 1 ? max_rows / 2 : max_rows);
    tabulator.add_to(rows);
    cut = cut || tabulator.cut;
    const std::string_view stability = each.stable.value_or(false) ? ", stable" : ", unstable";
    std::string label = fmt::format("{}{}{}", number++, each.stable ? stability : "",
                                    each.variational.value_or(false) ? ", variational" : "");
    for (std::vector<std::string>& row : rows) {
      if (numbered) {
        row.insert(row.begin(), std::exchange(label, ""));
      }
      account.rows.push_back(std::move(row));
    }
  }
  if (cut) {
    account.notes.push_back(mixed || numbered
                                ? fmt::format("{} gives all of it.", outcome.request.in_full)
                                : fmt::format("{} gives all {} variables.", outcome.request.in_full,
                                              report::with_commas(outcome.game.variables())));
  }
}

void add_prices(const NashOutcome& outcome, std::vector<std::string>& notes) {
  const Game& game = outcome.game;
  const Assessment& result = outcome.first();
  constexpr std::size_t max_prices = 12;
  if (!result.variational.value_or(true)) {
    notes.emplace_back(
        "The players do not agree on one price for each shared constraint, so this is not a "
        "variational equilibrium.");
  }
  for (const Price& price :
       std::span(result.prices).first(std::min(max_prices, result.prices.size()))) {
    const auto parts = std::span(price.parts).first(std::min(max_prices, price.parts.size()));
    notes.push_back(
        io::printable(fmt::format("Shadow price {:.7g}{} on {}{}", fmt::join(parts, ", "),
                                  parts.size() < price.parts.size() ? ", ..." : "",
                                  price.player ? game.player_name(*price.player) + "'s " : "",
                                  game.constraints()[price.constraint])));
  }
  if (result.prices.size() > max_prices) {
    notes.push_back(fmt::format("{} gives all {} shadow prices.", outcome.request.in_full,
                                report::with_commas(result.prices.size())));
  }
}

std::string evidence_of(const NashOutcome& outcome) {
  const Assessment& first = outcome.first();
  if (first.interval) {
    return fmt::format("The payoffs are noisy. With 95% confidence the regret is from {} to {}.",
                       figure(first.interval->lower, 2), figure(first.interval->upper, 2));
  }
  double bound = first.bound;
  std::uint64_t evaluations = outcome.result.best ? first.check_evaluations : 0;
  for (const Assessment& each : outcome.result.equilibria) {
    bound = std::max(bound, each.bound);
    evaluations += each.check_evaluations;
  }
  if (bound == 0) {
    return "Proved: no player gains anything by deviating alone.";
  }
  if (std::isfinite(bound)) {
    // To three digits, and never rounded down.
    const double unit = std::pow(10.0, std::floor(std::log10(std::max(bound, 1e-300))) - 2);
    return fmt::format("Proved: no player gains more than {} by deviating alone.",
                       figure(std::ceil(bound / unit) * unit, 3));
  }
  return fmt::format(
      "Regret is the best gain that a search{} found for a player who deviates alone. It is not a "
      "proof.",
      evaluations > 0 ? fmt::format(" of {} evaluations", report::with_commas(evaluations)) : "");
}

}  // namespace

report::Account account_of(const NashOutcome& outcome) {
  report::Account account{outcome.game.title(), verdict_of(outcome), {}, {}};
  add_table(outcome, account);
  if (outcome.result.equilibria.size() == 1 || outcome.first().variational.value_or(false)) {
    add_prices(outcome, account.notes);
  }
  if (!outcome.result.failure.empty()) {
    account.notes.push_back("Some runs failed, and counted as the worst payoff: " +
                            outcome.result.failure);
  }
  if (outcome.result.no_pure_equilibrium) {
    account.notes.emplace_back("Proved: the game has no pure equilibrium.");
  }
  account.notes.push_back(evidence_of(outcome));
  account.notes.push_back(report::effort(outcome.result, outcome.request.options.seed));
  return account;
}

}  // namespace skerry::present
