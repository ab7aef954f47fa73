// The top of a quadratic whose coefficients are intervals.
#pragma once

#include "proof/region.hpp"

namespace skerry::proof {

/// value + slopes'd + d'(bends)d/2.
struct Quadratic {
  explicit Quadratic(int its_width = 0) : width(its_width), bends(triangle(its_width, 0)) {}

  [[nodiscard]] Interval& bend(int j, int k) { return bends[triangle(j, k)]; }
  [[nodiscard]] Interval bend(int j, int k) const { return bends[triangle(j, k)]; }

  int width;
  Interval value{};
  Sides slopes{};
  std::vector<Interval> bends;
};

/// An upper bound over all `d` in `moves`. It stops trying at `enough`, and spoils `quadratic`.
double summit(Quadratic& quadratic, Sides moves, double enough);

/// Whether every matrix among its bends is negative definite, over the variables that can move.
/// It spoils `quadratic`.
bool is_concave(Quadratic& quadratic, Sides moves);

}  // namespace skerry::proof
