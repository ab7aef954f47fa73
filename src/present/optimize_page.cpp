#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "present/optimize.hpp"

namespace skerry::present {
namespace {

using report::Point;
using Style = report::Series::Style;

Bounds range_of(const std::vector<Point>& points, double Point::* side) {
  const auto [least, most] = std::ranges::minmax(points, {}, side);
  return {least.*side, most.*side};
}

/// With a margin, so that no mark is cut by the edge.
report::Axis axis_of(std::string name, Bounds range) {
  const double margin = range.upper / 25 - range.lower / 25;
  return {std::move(name), {range.lower - margin, range.upper + margin}};
}

void add_convergence(report::Page& page, const OptimizeOutcome& outcome,
                     std::vector<Point> history) {
  constexpr double wide = 1000;  // A ratio beyond which a linear scale would hide the progress.
  const OptimizeResult& result = outcome.result;
  history.push_back({static_cast<double>(result.evaluations), result.best().objectives[0]});
  std::vector<Point> steps;
  for (const Point& point : history) {
    const double evaluations = std::max(1.0, point.x);
    if (!steps.empty()) {
      steps.push_back({evaluations, steps.back().y});
    }
    steps.push_back({evaluations, point.y});
  }
  const std::string& name = outcome.file.problem.objectives[0].name;
  const Bounds values = range_of(steps, &Point::y);
  const Bounds effort = range_of(steps, &Point::x);
  const bool logarithmic = values.lower >= 0 && values.upper > wide * values.lower;
  // Zero is drawn where double precision ends.
  const double floor = std::max(values.lower > 0 ? values.lower : values.upper * 1e-16, 1e-300);
  page.heading("Convergence");
  page.figure(
      {{"evaluations", effort, effort.upper > wide / 10 * effort.lower},
       logarithmic ? report::Axis{name, {floor, values.upper}, true} : axis_of(name, values),
       {{"best so far", Style::trace, steps}}},
      "The best feasible value as the search went on.");
}

void add_front(report::Page& page, const OptimizeOutcome& outcome) {
  constexpr std::size_t max_objectives = 6;
  constexpr std::size_t max_points = 2000;
  const std::vector<Aim>& aims = outcome.file.problem.objectives;
  const std::vector<Solution>& solutions = outcome.result.solutions;
  const std::size_t shown = std::min(aims.size(), max_objectives);
  page.heading("The front");
  for (std::size_t a = 0; a < shown; ++a) {
    for (std::size_t b = a + 1; b < shown; ++b) {
      const auto place = [&](const Solution& s) { return Point{s.objectives[a], s.objectives[b]}; };
      const Point knee = place(outcome.result.best());
      std::vector<Point> points{knee, place(solutions.back())};
      for (std::size_t i = 0; i < solutions.size(); i += solutions.size() / max_points + 1) {
        points.push_back(place(solutions[i]));
      }
      const auto better = [](const Aim& aim) { return aim.maximized ? "More" : "Less"; };
      page.figure({axis_of(aims[a].name, range_of(points, &Point::x)),
                   axis_of(aims[b].name, range_of(points, &Point::y)),
                   {{"front", Style::dots, points}, {"knee", Style::mark, {knee}}}},
                  fmt::format("{} {} is better. {} {} is better.", better(aims[a]), aims[a].name,
                              better(aims[b]), aims[b].name));
    }
  }
}

}  // namespace

std::string as_page(const OptimizeOutcome& outcome, const std::vector<report::Point>& history) {
  report::Page page = page_of(account_of(outcome), "Optimisation");
  if (outcome.result.feasible() && outcome.file.problem.objectives.size() > 1) {
    add_front(page, outcome);
  } else if (outcome.result.feasible()) {
    add_convergence(page, outcome, history);
  }
  return page.html();
}

}  // namespace skerry::present
