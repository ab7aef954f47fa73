#include "report/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "io/source.hpp"
#include "report/page.hpp"

namespace skerry::report {
namespace {

constexpr double width = 720;
constexpr double height = 420;
constexpr double left = 90;
constexpr double right = width - 40;
constexpr double top = 44;
constexpr double bottom = height - 54;
constexpr int shades = 32;

/// An axis laid from pixel `from` to pixel `to`.
class Scale {
 public:
  Scale(const Axis& axis, double from, double to)
      : logarithmic_(axis.logarithmic),
        low_(axis.range.lower),
        high_(axis.range.upper),
        from_(from),
        to_(to) {
    if (logarithmic_) {
      low_ = std::floor(std::log10(low_));
      high_ = std::ceil(std::log10(high_));
    }
    if (!(high_ > low_)) {
      const double margin = logarithmic_ ? 1 : std::max(1.0, std::abs(low_) / 10);
      low_ -= margin;
      high_ += margin;
    }
  }

  [[nodiscard]] double pixel(double value) const {
    const double place = logarithmic_ ? std::log10(value) : value;
    return from_ + (to_ - from_) * std::clamp((place - low_) / (high_ - low_), 0.0, 1.0);
  }

  /// About six, at multiples of 1, 2 or 5 times a power of ten.
  [[nodiscard]] std::vector<double> ticks() const {
    constexpr int most = 8;
    const double rough = std::max((high_ - low_) / most, logarithmic_ ? 1.0 : 0.0);
    const double unit = std::pow(10, std::floor(std::log10(rough)));
    const double steps = std::ceil(rough / unit);
    const double step = unit * (steps <= 2 ? steps : 5 * std::ceil(steps / 5));
    std::vector<double> values;
    for (int i = 0; i <= most; ++i) {
      const double place = (std::ceil(low_ / step - 1e-9) + i) * step + 0.0;
      if (place <= high_ + 1e-9 * step) {
        values.push_back(logarithmic_ ? std::pow(10, place) : place);
      }
    }
    return values;
  }

 private:
  bool logarithmic_;
  double low_, high_, from_, to_;
};

std::string label(double x, double y, std::string_view anchor, std::string_view text,
                  std::string_view more = "") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}"{}>{}</text>)"
                     "\n",
                     x, y, anchor, more, escape(text));
}

std::string tick_text(double value, const Axis& axis) {
  return axis.logarithmic ? fmt::format("1e{}", std::lround(std::log10(value)))
                          : fmt::format("{:.8g}", value);
}

std::string frame(const Axis& across, const Axis& up, const Scale& x, const Scale& y) {
  std::string svg;
  for (const double tick : x.ticks()) {
    svg += fmt::format(R"(<path class="grid" d="M{:.1f} {}V{}"/>)", x.pixel(tick), top, bottom);
    svg += label(x.pixel(tick), bottom + 20, "middle", tick_text(tick, across));
  }
  for (const double tick : y.ticks()) {
    svg += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", left, y.pixel(tick), right);
    svg += label(left - 10, y.pixel(tick) + 4, "end", tick_text(tick, up));
  }
  return svg + label((left + right) / 2, height - 10, "middle", across.name) +
         label(-(top + bottom) / 2, 14, "middle", up.name, R"svg( transform="rotate(-90)")svg");
}

/// `above` is more room at the top.
std::string picture(std::string_view what, std::string_view against, double above,
                    std::string_view contents) {
  return fmt::format(R"(<svg viewBox="0 {} {} {}" role="img" aria-label="{} against {}">)"
                     "\n{}</svg>\n",
                     0 - above, width, height + above, escape(what), escape(against), contents);
}

std::string box(Point from, Point to) {
  return fmt::format("M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}z", from.x, from.y, to.x, to.y);
}

/// From dark blue to pale yellow. It grows steadily lighter, so it also reads without colour.
std::string colour_of(int shade) {
  constexpr std::array<std::array<double, 3>, 5> stops{
      {{38, 32, 96}, {36, 92, 150}, {34, 150, 142}, {132, 200, 98}, {250, 236, 110}}};
  const double place = (shade + 0.5) / shades * (stops.size() - 1);
  const auto stop = static_cast<std::size_t>(place);
  const auto part = [&](int i) {
    return std::lround(
        std::lerp(stops.at(stop).at(i), stops.at(stop + 1).at(i), place - std::floor(place)));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", part(0), part(1), part(2));
}

std::string draw(Series::Style style, const std::vector<Point>& pixels, std::size_t colour) {
  constexpr double jump = 40;
  std::string path;
  std::string dots;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const auto [x, y] = pixels[i];
    const bool joins = i > 0 && style != Series::Style::dots &&
                       (style != Series::Style::curve ||
                        std::hypot(x - pixels[i - 1].x, y - pixels[i - 1].y) < jump);
    if (style == Series::Style::mark) {
      dots += fmt::format(R"(<circle class="line" cx="{:.1f}" cy="{:.1f}" r="7"/>)", x, y);
      continue;
    }
    path += fmt::format("{}{:.1f} {:.1f}", joins ? 'L' : 'M', x, y);
    if (style == Series::Style::branch ? pixels.size() == 1
                                       : style == Series::Style::trace || !joins) {
      dots += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}"/>)", x, y,
                          style == Series::Style::curve ? 1 : 1.5);
    }
  }
  return fmt::format(
      R"svg(<g style="stroke:var(--s{0});fill:var(--s{0})"><path class="line" d="{1}"/>{2}</g>)svg"
      "\n",
      colour, path, dots);
}

}  // namespace

void add_point(std::vector<Point>& history, Point point) {
  constexpr std::size_t max_points = 1000;
  if (history.size() == max_points) {
    for (std::size_t i = 0; i < max_points / 2; ++i) {
      history[i] = history[2 * i];
    }
    history.resize(max_points / 2);
  }
  if (std::isfinite(point.y) && (history.empty() || point.y != history.back().y)) {
    history.push_back(point);
  }
}

Bounds without_noise(Bounds range) {
  const bool flat = range.upper - range.lower <= 1e-7 * std::abs(range.upper);
  return {flat ? range.upper : range.lower, range.upper};
}

std::string as_svg(const Plot& plot) {
  const Scale x(plot.x, left, right);
  const Scale y(plot.y, bottom, top);
  std::string svg = frame(plot.x, plot.y, x, y);
  constexpr double row_height = 20;
  std::string legend;
  Point key{left, 16};
  for (std::size_t number = 0; number < plot.series.size(); ++number) {
    const Series& series = plot.series[number];
    std::vector<Point> pixels;
    for (const Point& point : series.points) {
      if (std::isfinite(point.x) && std::isfinite(point.y)) {
        pixels.push_back({x.pixel(point.x), y.pixel(point.y)});
      } else if (series.style == Series::Style::branch && !pixels.empty()) {
        svg += draw(series.style, std::exchange(pixels, {}), number);
      }
    }
    svg += draw(series.style, pixels, number);
    if (plot.series.size() > 1) {
      const double length = 50 + 7.0 * static_cast<double>(io::count_characters(series.name));
      key = key.x > left && key.x + length > width ? Point{left, key.y + row_height} : key;
      const bool single =
          series.style == Series::Style::mark || series.style == Series::Style::dots;
      legend += draw(series.style,
                     single ? std::vector<Point>{{key.x + 10, key.y}}
                            : std::vector<Point>{key, {key.x + 18, key.y}},
                     number);
      legend += label(key.x + 26, key.y + 4, "start", series.name);
      key.x += length;
    }
  }
  const double above = key.y - 16;
  return picture(
      plot.y.name, plot.x.name, above,
      fmt::format(R"svg({}<g transform="translate(0 {})">{}</g>)svg", svg, -above, legend));
}

std::string as_svg(const HeatMap& map) {
  // Each value is at the middle of its cell.
  const auto half_step = [](const std::vector<double>& at) {
    return at.size() > 1 && at[1] != at[0] ? (at[1] - at[0]) / 2 : 0.5;
  };
  const auto widened = [&](const Axis& axis, const std::vector<double>& at) {
    const double margin = std::abs(half_step(at));
    return Axis{axis.name, {std::ranges::min(at) - margin, std::ranges::max(at) + margin}};
  };
  const Scale x(widened(map.x, map.xs), left, right);
  const Scale y(widened(map.y, map.ys), bottom, top);
  Axis heat{map.name, {NAN, NAN}};
  for (const double value : map.values) {
    heat.range = {std::fmin(heat.range.lower, value), std::fmax(heat.range.upper, value)};
  }
  heat.range = without_noise(heat.range);
  const Scale shade(heat, 0, shades);
  const auto shade_at = [&](std::size_t i, std::size_t j) {
    const double value = map.values[j * map.xs.size() + i];
    return std::isnan(value) ? -1 : std::min(static_cast<int>(shade.pixel(value)), shades - 1);
  };

  // One path for each shade, of runs along the rows, keeps a fine map small.
  std::array<std::string, shades> paths;
  const Point half{half_step(map.xs), half_step(map.ys)};
  for (std::size_t j = 0; j < map.ys.size(); ++j) {
    for (std::size_t i = 0, end = 1; i < map.xs.size(); i = end++) {
      while (end < map.xs.size() && shade_at(end, j) == shade_at(i, j)) {
        ++end;
      }
      if (shade_at(i, j) >= 0) {
        paths.at(shade_at(i, j)) +=
            box({x.pixel(map.xs[i] - half.x), y.pixel(map.ys[j] - half.y)},
                {x.pixel(map.xs[end - 1] + half.x), y.pixel(map.ys[j] + half.y)});
      }
    }
  }
  constexpr double key_left = right - 380;
  const Scale key({"", {0, shades}}, key_left, right);
  std::string svg = frame(map.x, map.y, x, y);
  for (int i = 0; i < shades; ++i) {
    svg += fmt::format(R"(<path shape-rendering="crispEdges" fill="{}" d="{}{}"/>)"
                       "\n",
                       colour_of(i), paths.at(i), box({key.pixel(i), 4}, {key.pixel(i + 1), 16}));
  }
  const std::vector<double> ticks = shade.ticks();
  for (std::size_t i = 0; i < ticks.size(); i += ticks.size() > 5 ? 2 : 1) {
    svg += label(key.pixel(shade.pixel(ticks[i])), 32, "middle", tick_text(ticks[i], heat));
  }
  return picture(map.name, map.x.name + " and " + map.y.name, 0,
                 svg + label(key_left - 10, 15, "end", map.name));
}

}  // namespace skerry::report
