// Charts, as SVG that takes its colours from the page.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "skerry/kernel/settings.hpp"

namespace skerry::report {

struct Point {
  double x;
  double y;
};

struct Series {
  enum class Style : std::uint8_t {
    trace,  ///< A line with a dot at each point.
    line,
    dots,
    curve,   ///< A line that breaks where it jumps.
    branch,  ///< A line that breaks at a NaN.
    mark,    ///< Rings.
  };

  std::string name;
  Style style;
  std::vector<Point> points;
};

struct Axis {
  std::string name;
  Bounds range;
  bool logarithmic = false;  ///< Values below the range, such as 0, then sit on its lower end.
};

struct Plot {
  static constexpr std::size_t max_series = 8;

  Axis x;
  Axis y;
  std::vector<Series> series;
};

/// A value for each pair of `xs` and `ys`, which are evenly spaced. NaN is left blank.
struct HeatMap {
  Axis x;
  Axis y;
  std::string name;
  std::vector<double> xs{};
  std::vector<double> ys{};
  std::vector<double> values{};  ///< A row for each of `ys`.
};

/// A single value, if the range is only that value's rounding.
Bounds without_noise(Bounds range);

/// Adds a finite value that has changed. Keeps every other point once there are too many to draw.
void add_point(std::vector<Point>& history, Point point);

std::string as_svg(const Plot& plot);
std::string as_svg(const HeatMap& map);

}  // namespace skerry::report
