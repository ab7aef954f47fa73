#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "present/finite.hpp"

namespace skerry::present {
namespace {

using Style = report::Series::Style;

void add_matrix(report::Page& page, const FiniteGame& game) {
  constexpr int max_size = 8;
  if (game.players() != 2 || game.strategies(0) > 2 * max_size || game.strategies(1) > max_size) {
    return;
  }
  report::Rows rows{{""}};
  for (int j = 0; j < game.strategies(1); ++j) {
    rows.front().push_back(game.strategy_name(1, j));
  }
  for (int i = 0; i < game.strategies(0); ++i) {
    rows.push_back({game.strategy_name(0, i)});
    for (int j = 0; j < game.strategies(1); ++j) {
      const std::array cell{i, j};
      rows.back().push_back(fmt::format("{}, {}", report::figure(game.payoff(0, cell), 6),
                                        report::figure(game.payoff(1, cell), 6)));
    }
  }
  page.heading("Payoffs");
  page.paragraph(fmt::format("The rows and each first payoff are those of {}, and the rest of {}.",
                             game.player_name(0), game.player_name(1)));
  page.table(rows);
}

/// Only for mixtures that are too long to take in from the table.
void add_mixtures(report::Page& page, const FiniteGame& game, const FiniteAssessment& result) {
  for (int player = 0; player < game.players(); ++player) {
    const std::vector<double>& own = result.profile[player];
    if (std::ssize(own) - std::ranges::count(own, 0) > 5) {
      report::Series dots{"probability", Style::dots, {}};
      for (int s = 0; s < game.strategies(player); ++s) {
        dots.points.push_back({s + 1.0, own[s]});
      }
      page.heading(fmt::format("The mixture of {}", game.player_name(player)));
      page.figure({{"strategy", {1, static_cast<double>(own.size())}},
                   {"probability", {0, 1.05 * std::ranges::max(own)}},
                   {dots}},
                  "Strategies are in the order of the file.");
    }
  }
}

void add_payoffs(report::Page& page, const FiniteGame& game,
                 const std::vector<FiniteAssessment>& all) {
  const auto axis = [&](int player) {
    Bounds range{HUGE_VAL, -HUGE_VAL};
    for (const FiniteAssessment& equilibrium : all) {
      range = {std::min(range.lower, equilibrium.payoffs[player]),
               std::max(range.upper, equilibrium.payoffs[player])};
    }
    const double room = std::max((range.upper - range.lower) / 20, std::abs(range.upper) * 1e-3);
    return report::Axis{fmt::format("payoff of {}", game.player_name(player)),
                        {range.lower - (room > 0 ? room : 1), range.upper + (room > 0 ? room : 1)}};
  };
  report::Plot plot{axis(0), axis(1), {{"unstable", Style::dots, {}}, {"stable", Style::mark, {}}}};
  for (const FiniteAssessment& equilibrium : all) {
    plot.series[equilibrium.stable ? 1 : 0].points.push_back(
        {equilibrium.payoffs[0], equilibrium.payoffs[1]});
  }
  page.heading("What the equilibria pay");
  page.figure(plot, "Each point is an equilibrium.");
}

}  // namespace

std::string as_page(const FiniteOutcome& outcome) {
  const FiniteGame& game = outcome.game;
  report::Page page =
      page_of(account_of(outcome), outcome.request.all ? "Nash equilibria" : "Nash equilibrium");
  if (!outcome.request.all) {
    add_mixtures(page, game, outcome.only());
  } else if (game.players() > 1 && outcome.list.equilibria.size() > 1) {
    add_payoffs(page, game, outcome.list.equilibria);
  }
  add_matrix(page, game);
  return page.html();
}

}  // namespace skerry::present
