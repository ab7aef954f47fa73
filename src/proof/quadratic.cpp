#include "proof/quadratic.hpp"

#include <algorithm>

namespace skerry::proof {
namespace {

/// The top of g*t + a*t^2/2 for `t` that are not negative.
double top_ahead(double g, double a, Interval t) {
  if (t.empty() || t.hi == 0) {
    return t.empty() ? -unbounded : 0;
  }
  if (!(g < unbounded && a < unbounded && t.hi < unbounded)) {
    return unbounded;
  }
  const auto at = [&](double x) { return (x * (g + 0.5 * (a * point(x)))).hi; };
  if (a < 0 && (g + a * point(t.lo)).hi > 0 && (g + a * point(t.hi)).lo < 0) {
    return (0.5 * (square(point(g)) / point(-a))).hi;
  }
  return std::max(at(t.lo), at(t.hi));
}

/// Each variable alone, once every product of two is shared out between their squares.
double top_apart(const Quadratic& q, const Sides& moves) {
  constexpr Interval ahead{0, unbounded};
  double top = q.value.hi;
  for (int k = 0; k < q.width; ++k) {
    if (moves[k].is_zero()) {
      continue;
    }
    double bend = q.bend(k, k).hi;
    for (int j = 0; j < q.width; ++j) {
      if (j != k && !q.bend(j, k).is_zero() && (q.bend(j, k) * (moves[j] * moves[k])).hi > 0) {
        bend = add_up(bend, multiply_up(q.bend(j, k).magnitude(),
                                        divide_up(moves[j].magnitude(), moves[k].magnitude())));
      }
    }
    top = add_up(top, std::max(top_ahead(q.slopes[k].hi, bend, meet(moves[k], ahead)),
                               top_ahead(-q.slopes[k].lo, bend, meet(-moves[k], ahead))));
  }
  return top;
}

/// Completes the square in a variable whose bend is negative, as if it had no bounds.
void eliminate(Quadratic& q, Sides& moves, int k) {
  const Interval pivot = -q.bend(k, k);
  const Interval free = 0.5 * (square(q.slopes[k]) / pivot);
  // A slope that pushes against a bound gains less than that.
  const Interval held = q.slopes[k] * moves[k];
  const Interval slope = held.hi < free.hi ? Interval{} : q.slopes[k];
  q.value = q.value + (held.hi < free.hi ? held : free);
  moves[k] = {};
  for (int j = 0; j < q.width; ++j) {
    if (moves[j].is_zero() || q.bend(j, k).is_zero()) {
      continue;
    }
    const Interval ratio = q.bend(j, k) / pivot;
    q.slopes[j] = q.slopes[j] + ratio * slope;
    q.bend(j, j) = q.bend(j, j) + square(q.bend(j, k)) / pivot;
    for (int i = 0; i < j; ++i) {
      if (!moves[i].is_zero()) {
        q.bend(i, j) = q.bend(i, j) + ratio * q.bend(i, k);
      }
    }
  }
}

}  // namespace

double summit(Quadratic& quadratic, Sides moves, double enough) {
  if (!std::ranges::all_of(std::span(moves).first(quadratic.width), &Interval::bounded)) {
    return unbounded;
  }
  double top = top_apart(quadratic, moves);
  for (const bool inside_only : {true, false}) {
    bool changed = false;
    for (int k = 0; k < quadratic.width && quadratic.width > 1 && top > enough; ++k) {
      const bool inside = moves[k].lo < 0 && moves[k].hi > 0;
      if (!moves[k].is_zero() && quadratic.bend(k, k).hi < 0 && (inside || !inside_only)) {
        eliminate(quadratic, moves, k);
        changed = true;
      }
    }
    top = changed ? std::min(top, top_apart(quadratic, moves)) : top;
  }
  return top;
}

bool is_concave(Quadratic& quadratic, Sides moves) {
  for (int k = 0; k < quadratic.width; ++k) {
    if (!moves[k].is_zero()) {
      if (!(quadratic.bend(k, k).hi < 0)) {
        return false;
      }
      eliminate(quadratic, moves, k);
    }
  }
  return true;
}

}  // namespace skerry::proof
