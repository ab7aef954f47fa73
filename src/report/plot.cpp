#include "report/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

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

std::string frame(const Plot& plot, const Scale& x, const Scale& y) {
  std::string svg;
  for (const double tick : x.ticks()) {
    svg += fmt::format(R"(<path class="grid" d="M{:.1f} {}V{}"/>)", x.pixel(tick), top, bottom);
    svg += label(x.pixel(tick), bottom + 20, "middle", tick_text(tick, plot.x));
  }
  for (const double tick : y.ticks()) {
    svg += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", left, y.pixel(tick), right);
    svg += label(left - 10, y.pixel(tick) + 4, "end", tick_text(tick, plot.y));
  }
  return svg + label((left + right) / 2, height - 10, "middle", plot.x.name) +
         label(-(top + bottom) / 2, 14, "middle", plot.y.name, R"svg( transform="rotate(-90)")svg");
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
    if (style == Series::Style::trace || !joins) {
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

std::string as_svg(const Plot& plot) {
  const Scale x(plot.x, left, right);
  const Scale y(plot.y, bottom, top);
  std::string svg = fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{} against {}">)"
                                "\n",
                                width, height, escape(plot.y.name), escape(plot.x.name));
  svg += frame(plot, x, y);
  double legend = left;
  for (std::size_t number = 0; number < plot.series.size(); ++number) {
    const Series& series = plot.series[number];
    std::vector<Point> pixels;
    for (const Point& point : series.points) {
      if (std::isfinite(point.x) && std::isfinite(point.y)) {
        pixels.push_back({x.pixel(point.x), y.pixel(point.y)});
      }
    }
    svg += draw(series.style, pixels, number);
    if (plot.series.size() > 1) {
      const bool single =
          series.style == Series::Style::mark || series.style == Series::Style::dots;
      svg += draw(series.style,
                  single ? std::vector<Point>{{legend + 10, 16}}
                         : std::vector<Point>{{legend, 16}, {legend + 18, 16}},
                  number);
      svg += label(legend + 26, 20, "start", series.name);
      legend += 50 + 7.0 * static_cast<double>(io::count_characters(series.name));
    }
  }
  return svg + "</svg>\n";
}

}  // namespace skerry::report
