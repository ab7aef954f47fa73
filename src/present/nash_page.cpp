#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "present/nash.hpp"

namespace skerry::present {
namespace {

using report::Point;
using Style = report::Series::Style;

void add_convergence(report::Page& page, const NashOutcome& outcome, std::vector<Point> history) {
  if (const double regret = outcome.first().regret; std::isfinite(regret)) {
    history.push_back({static_cast<double>(outcome.result.evaluations), regret});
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
    const double share = static_cast<double>(step) / steps;
    if (!game.rules().discrete(variable)) {
      return std::lerp(lower, upper, share);
    }
    const std::vector<double>& choices = game.rules().domains[variable].choices;
    return choices.empty() ? std::round(std::lerp(lower, upper, share))
                           : choices[std::lround(share * static_cast<double>(choices.size() - 1))];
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
  const NashOptions& options = outcome.request.options;
  const auto responses = best_responses(game, profiles,
                                        {.seed = options.seed,
                                         .device = Device::cpu,
                                         .threads = options.threads,
                                         .stop = {.seconds = max_seconds}});

  const Style style = game.rules().domains.empty() ? Style::curve : Style::dots;
  report::Plot plot{
      {game.variable_name(0), game.bounds(0)}, {game.variable_name(1), game.bounds(1)}, {}};
  plot.series = {{game.player_name(0) + "'s best response", style, {}},
                 {game.player_name(1) + "'s best response", style, {}}};
  report::Series marks{outcome.result.best ? "the profile above" : "equilibrium", Style::mark, {}};
  for (const Assessment& shown : outcome.result.best ? std::span(&outcome.first(), 1)
                                                     : std::span(outcome.result.equilibria)) {
    if (shown.mixtures.empty()) {
      marks.points.push_back({shown.profile[0], shown.profile[1]});
    }
  }
  if (!marks.points.empty()) {
    plot.series.push_back(std::move(marks));
  }
  for (std::size_t i = 0; i < responses.size(); ++i) {
    plot.series[0].points.push_back({responses[i][0], profiles[i][1]});
    plot.series[1].points.push_back({profiles[i][0], responses[i][1]});
  }
  std::ranges::sort(plot.series[0].points, {}, &Point::y);
  std::ranges::sort(plot.series[1].points, {}, &Point::x);
  page.heading("Best responses");
  page.figure(
      plot,
      "Each curve is one player's best response to the other's value. Pure equilibria are where "
      "they meet.");
}

/// Distribution functions, which show a few atoms and a density alike.
void add_mixtures(report::Page& page, const Game& game, const Assessment& shown) {
  constexpr int max_figures = 6;
  page.heading("Mixed strategies");
  for (int variable = 0, figures = 0; variable < game.variables() && figures < max_figures;
       ++variable) {
    const int player = game.owner_of(variable);
    std::vector<Point> masses;
    for (const Atom& atom : shown.mixtures[player]) {
      masses.push_back({atom.strategy[variable - game.first_variable(player)], atom.probability});
    }
    std::ranges::sort(masses, {}, &Point::x);
    if (masses.front().x == masses.back().x) {
      continue;
    }
    const double margin = (masses.back().x - masses.front().x) / 20;
    const Bounds range{masses.front().x - margin, masses.back().x + margin};
    std::vector<Point> steps{{range.lower, 0}};
    for (const Point& mass : masses) {
      const double below = steps.back().y;
      steps.insert(steps.end(), {{mass.x, below}, {mass.x, std::min(1.0, below + mass.y)}});
    }
    steps.push_back({range.upper, 1});
    const std::string name = game.variable_name(variable);
    page.figure(
        {{name, range}, {"probability", {0, 1}}, {{game.player_name(player), Style::line, steps}}},
        fmt::format("The chance that {} is at most each value.", name));
    ++figures;
  }
}

}  // namespace

std::string as_page(const NashOutcome& outcome, const std::vector<report::Point>& history) {
  const Game& game = outcome.game;
  report::Page page = page_of(account_of(outcome), "Nash equilibrium");
  if (!outcome.first().mixtures.empty()) {
    add_mixtures(page, game, outcome.first());
  }
  // Curves would cost a command thousands of runs.
  if (game.players() == 2 && game.variables() == 2 && !game.rules().costly) {
    add_best_responses(page, outcome);
  }
  if (!outcome.request.check && !outcome.request.all) {
    add_convergence(page, outcome, history);
  }
  return page.html();
}

}  // namespace skerry::present
