#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/nash.hpp"

namespace skerry::cli {
namespace {

using report::Point;
using Style = report::Series::Style;

void add_convergence(report::Page& page, const NashResult& result, std::vector<Point> history) {
  if (std::isfinite(result.regret)) {
    history.push_back({static_cast<double>(result.evaluations), result.regret});
  }
  if (history.size() < 2) {
    return;
  }
  const double greatest = std::ranges::max(history, {}, &Point::y).y;
  Bounds regrets{greatest > 0 ? greatest : 1, greatest > 0 ? greatest : 1};
  for (const Point& point : history) {
    // Zero is drawn where double precision ends.
    regrets.lower = std::min(regrets.lower, point.y > 0 ? point.y : regrets.upper * 1e-16);
  }
  regrets.lower = std::max(regrets.lower, 1e-300);
  std::vector<Point> least;
  for (const Point& point : history) {
    if (least.empty() || point.y < least.back().y) {
      least.push_back(point);
    }
  }
  least.push_back({history.back().x, least.back().y});
  page.heading("Convergence");
  page.figure({{"evaluations", {std::max(1.0, history.front().x), history.back().x}, true},
               {"regret", regrets, true},
               {{"least so far", Style::trace, least}, {"profile examined", Style::dots, history}}},
              "Regret as the search went on. A regret of zero is on the lower edge.");
}

/// Both curves come from one sweep along the diagonal, as each player answers the other's value.
void add_best_responses(report::Page& page, const NashOutcome& outcome) {
  constexpr int steps = 512;
  constexpr double max_seconds = 0.5;
  const Game& game = outcome.game;
  const auto along = [&](int variable, int step) {
    const auto [lower, upper] = game.bounds(variable);
    return std::lerp(lower, upper, static_cast<double>(step) / steps);
  };
  std::vector<std::vector<double>> profiles;
  // Coarse to fine, so that a dear game's curves are whole when their time runs out.
  for (int stride = steps; stride > 0; stride /= 2) {
    for (int step = 0; step <= steps; step += stride) {
      if (stride == steps || step % (2 * stride) != 0) {
        profiles.push_back({along(0, step), along(1, step)});
      }
    }
  }
  const NashOptions& options = outcome.command.options;
  const auto responses = best_responses(game, profiles,
                                        {.seed = options.seed,
                                         .device = Device::cpu,
                                         .threads = options.threads,
                                         .stop = {.seconds = max_seconds}});

  const NashResult& result = outcome.result;
  report::Plot plot{
      {game.variable_name(0), game.bounds(0)}, {game.variable_name(1), game.bounds(1)}, {}};
  plot.series = {{game.player_name(0) + "'s best response", Style::curve, {}},
                 {game.player_name(1) + "'s best response", Style::curve, {}},
                 {result.equilibrium ? "equilibrium" : "the profile above",
                  Style::mark,
                  {{result.profile[0], result.profile[1]}}}};
  for (std::size_t i = 0; i < responses.size(); ++i) {
    plot.series[0].points.push_back({responses[i][0], profiles[i][1]});
    plot.series[1].points.push_back({profiles[i][0], responses[i][1]});
  }
  std::ranges::sort(plot.series[0].points, {}, &Point::y);
  std::ranges::sort(plot.series[1].points, {}, &Point::x);
  page.heading("Best responses");
  page.figure(plot,
              "Each curve is one player's best response to the other's value. Equilibria are where "
              "they meet.");
}

}  // namespace

std::string as_page(const NashOutcome& outcome, const std::vector<report::Point>& history) {
  const Game& game = outcome.game;
  report::Page page = page_of(account_of(outcome), "Nash equilibrium");
  if (game.players() == 2 && game.variables() == 2) {
    add_best_responses(page, outcome);
  }
  if (!outcome.command.check) {
    add_convergence(page, outcome.result, history);
  }
  return page.html();
}

}  // namespace skerry::cli
