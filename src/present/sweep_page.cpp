// Lines for a sweep of one parameter, and heat maps for one of two.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "present/sweep.hpp"
#include "report/account.hpp"

namespace skerry::present {
namespace {

using report::Point;

constexpr double gap = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t max_figures = 8;  ///< Under each heading.
constexpr std::size_t max_points = 1200;
constexpr std::size_t max_cells = 160;

/// A column of the sweep's numbers.
struct Quantity {
  std::string name;
  std::size_t place = 0;
  const Role::Variable* variable = nullptr;
};

using Quantities = std::vector<Quantity>;

double value_at(const Sweep& sweep, std::size_t row, const Quantity& quantity) {
  const bool answered = sweep.rows[row].equilibrium || sweep.rows[row].approximate;
  return answered ? sweep.numbers[row * sweep.width() + quantity.place] : gap;
}

/// Up to `most`, evenly spread.
template <class T>
std::vector<T> some_of(const std::vector<T>& all, std::size_t most) {
  std::vector<T> some;
  const std::size_t count = std::min(all.size(), most);
  some.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    some.push_back(all[i * (all.size() - 1) / std::max<std::size_t>(1, count - 1)]);
  }
  return some;
}

/// A power of two, as a sweep that was stopped has such rows first.
std::size_t stride_for(const Sweep& sweep, std::size_t axis, std::size_t most) {
  return std::bit_ceil((sweep.values[axis].size() + most - 1) / most);
}

report::Axis axis_of(const SweepAxis& axis) {
  return {axis.name, {std::min(axis.from, axis.to), std::max(axis.from, axis.to)}};
}

std::string words_of(const Quantity& quantity) {
  std::vector<std::string> words;
  for (const std::string& word :
       quantity.variable != nullptr ? quantity.variable->labels : std::vector<std::string>()) {
    words.push_back(fmt::format("{} is {}", words.size() + 1, word));
  }
  return words.empty() ? "" : fmt::format(" {}.", fmt::join(words, ", "));
}

/// Breaks a line where one step is far steeper than those beside it.
std::vector<Point> broken_at_jumps(const std::vector<Point>& points, double range) {
  const auto step = [&](std::size_t i) {
    return i == 0 || i == points.size() ? 0 : std::fmax(0, std::abs(points[i].y - points[i - 1].y));
  };
  std::vector<Point> line;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (points.size() > 8 && step(i) > range / 100 && step(i) > 8 * (step(i - 1) + step(i + 1))) {
      line.push_back({gap, gap});
    }
    line.push_back(points[i]);
  }
  return line;
}

void draw_lines(report::Page& page, const Sweep& sweep, const Quantities& all,
                const std::string& what) {
  report::Plot plot{
      axis_of(sweep.axes.front()), {all.size() > 1 ? what : all[0].name, {gap, gap}}, {}};
  Bounds& range = plot.y.range;
  const std::size_t stride = stride_for(sweep, 0, max_points);
  for (const Quantity& quantity : some_of(all, report::Plot::max_series)) {
    std::vector<Point> points;
    for (std::size_t at = 0; at < sweep.rows.size() + stride - 1; at += stride) {
      if (const std::size_t row = std::min(at, sweep.rows.size() - 1); sweep.rows[row].done) {
        const double y = value_at(sweep, row, quantity);
        points.push_back({sweep.parameter(row, 0), y});
        range = {std::fmin(range.lower, y), std::fmax(range.upper, y)};
      }
    }
    plot.series.push_back({quantity.name, report::Series::Style::branch, std::move(points)});
  }
  if (std::isnan(range.lower)) {
    return;
  }
  range = report::without_noise(range);
  for (report::Series& series : plot.series) {
    series.points = broken_at_jumps(series.points, range.upper - range.lower);
  }
  const std::string share =
      all.size() > plot.series.size()
          ? fmt::format(" {} of the {} are drawn.", plot.series.size(), all.size())
          : "";
  page.figure(plot,
              fmt::format("{} against {}.{}{}", plot.y.name, plot.x.name, share, words_of(all[0])));
}

void draw_map(report::Page& page, const Sweep& sweep, const Quantity& quantity) {
  report::HeatMap map{axis_of(sweep.axes[0]), axis_of(sweep.axes[1]), quantity.name};
  const std::array strides{stride_for(sweep, 0, max_cells), stride_for(sweep, 1, max_cells)};
  const std::size_t inner = sweep.values[1].size();
  for (std::size_t j = 0; j < inner; j += strides[1]) {
    map.ys.push_back(sweep.values[1][j]);
    map.xs.clear();
    for (std::size_t i = 0; i < sweep.values[0].size(); i += strides[0]) {
      map.xs.push_back(sweep.values[0][i]);
      map.values.push_back(value_at(sweep, i * inner + j, quantity));
    }
  }
  if (!std::ranges::all_of(map.values, [](double value) { return std::isnan(value); })) {
    page.figure(map, fmt::format("{} against {} and {}.{}", map.name, map.x.name, map.y.name,
                                 words_of(quantity)));
  }
}

/// Variables with the same bounds share a chart, as they are likely to have the same units.
std::vector<Quantities> by_units(const Quantities& all) {
  const auto alike = [](const Role::Variable* a, const Role::Variable* b) {
    return a == b || (a->bounds.lower == b->bounds.lower && a->bounds.upper == b->bounds.upper &&
                      a->choices == b->choices && a->labels == b->labels);
  };
  std::vector<Quantities> groups;
  for (const Quantity& quantity : all) {
    const auto group = std::ranges::find_if(
        groups, [&](const Quantities& one) { return alike(one[0].variable, quantity.variable); });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(quantity);
  }
  return groups;
}

void add_section(report::Page& page, const Sweep& sweep, std::string_view heading,
                 const std::string& what, const Quantities& all) {
  if (all.empty()) {
    return;
  }
  page.heading(heading);
  const std::vector<Quantities> groups = by_units(all);
  const bool lines = sweep.axes.size() == 1;
  if (const std::size_t figures = lines ? groups.size() : all.size(); figures > max_figures) {
    page.paragraph(
        fmt::format("These are {} of {} charts. The CSV has every column.", max_figures, figures));
  }
  if (lines) {
    for (const Quantities& group : some_of(groups, max_figures)) {
      draw_lines(page, sweep, group, what);
    }
    return;
  }
  for (const Quantity& quantity : some_of(all, max_figures)) {
    draw_map(page, sweep, quantity);
  }
}

}  // namespace

std::string as_page(const SweepOutcome& outcome) {
  const Sweep& sweep = outcome.sweep;
  report::Page page = report::page_of(account_of(outcome), "How the equilibrium moves");
  std::size_t place = 0;
  Quantities variables;
  Quantities payoffs;
  Quantities prices;
  for (const auto& column : outcome.columns.variables) {
    variables.push_back({column.name, place++, column.variable});
  }
  for (const auto& column : outcome.columns.players) {
    payoffs.push_back({column.name + (column.role->minimizes ? "'s cost" : ""), place++});
  }
  for (const std::string& price : outcome.columns.prices) {
    prices.push_back({price, place++});
  }
  add_section(page, sweep, "Strategies", "Strategy", variables);
  add_section(page, sweep, "Payoffs", "Payoff", payoffs);
  add_section(page, sweep, "Shadow prices", "Price", prices);
  return page.html();
}

}  // namespace skerry::present
