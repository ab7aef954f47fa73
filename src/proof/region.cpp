#include "proof/region.hpp"

#include <algorithm>
#include <cmath>

namespace skerry::proof {

Sides sides_at(const Point& at) {
  Sides sides;
  std::ranges::transform(at, sides.begin(), [](double x) { return point(x); });
  return sides;
}

Interval snap(Interval side, const detail::Domain& domain) {
  if (!domain.discrete || side.empty()) {
    return side;
  }
  if (domain.choices.empty()) {
    return {std::ceil(side.lo), std::floor(side.hi)};
  }
  const auto first = std::ranges::lower_bound(domain.choices, side.lo);
  const auto end = std::ranges::upper_bound(domain.choices, side.hi);
  return first < end ? Interval{*first, *(end - 1)} : nothing();
}

double nearest_in(Interval side, const detail::Domain& domain, double x) {
  x = side.nearest(x);
  const double below = snap({side.lo, x}, domain).hi;
  const double above = snap({x, side.hi}, domain).lo;
  return x - below <= above - x ? below : above;
}

std::optional<std::pair<Interval, Interval>> halves(Interval side, const detail::Domain& domain) {
  const double middle = side.middle();
  if (domain.discrete && !side.is_point()) {
    const double cut = middle < side.hi ? middle : side.lo;
    return std::pair(snap({side.lo, cut}, domain), snap({next_up(cut), side.hi}, domain));
  }
  if (side.lo < middle && middle < side.hi) {
    return std::pair(Interval{side.lo, middle}, Interval{middle, side.hi});
  }
  return std::nullopt;
}

bool add_row(const Enclosure& over, const Restriction& restriction, double slack,
             std::vector<Row>& rows) {
  const Range amount = over[restriction.amount];
  const Interval band{restriction.equality ? -slack : -unbounded, slack};
  if (amount.odd == 0 && band.holds(amount.reals)) {
    return true;
  }
  rows.push_back({restriction.amount, band});
  return !meet(band, amount.reals).empty() ||
         (amount.may_be(Range::minus_infinity) && !restriction.equality);
}

void add_rows(const Enclosure& over, std::vector<Case>& cases, std::vector<Row>& rows) {
  std::erase_if(cases, [&](const Case& c) {
    return over[c.gap].odd == 0 && c.inner.holds(over[c.gap].reals);
  });
  for (const Case& c : cases) {
    const Interval gap = over[c.gap].reals;
    const Interval band{gap.lo < c.inner.lo ? c.closure.lo : -unbounded,
                        gap.hi > c.inner.hi ? c.closure.hi : unbounded};
    const bool open = (band.lo == -unbounded || band.lo < c.inner.lo) &&
                      (band.hi == unbounded || band.hi > c.inner.hi);
    rows.push_back({c.gap, band, true, open});
  }
}

bool may_move(const Enclosure& over, std::span<const Row> rows, int k, bool up) {
  return std::ranges::all_of(rows, [&](const Row& row) {
    if (over.traits(row.step).shape == Shape::broken) {
      return (over.traits(row.step).reads >> k & 1) == 0;
    }
    const Interval rise = up ? over.slope(row.step, k) : -over.slope(row.step, k);
    return (row.band.hi == unbounded || rise.hi <= 0) &&
           (row.band.lo == -unbounded || rise.lo >= 0);
  });
}

bool contract(std::span<Interval> box, const Point& centre, Interval at, const Sides& slopes,
              Interval band) {
  const auto term = [&](std::size_t k) {
    return slopes[k].is_zero() ? Interval{} : slopes[k] * (box[k] - centre[k]);
  };
  std::array<Interval, max_width + 1> later;
  for (std::size_t k = box.size(); k-- > 0;) {
    later[k] = later[k + 1] + term(k);
  }
  Interval left = band - at;
  if (meet(left, later[0]).empty()) {
    return false;
  }
  for (std::size_t k = 0; k < box.size(); ++k) {
    if (!slopes[k].holds(0)) {
      box[k] = meet(box[k], centre[k] + (left - later[k + 1]) / slopes[k]);
      if (box[k].empty()) {
        return false;
      }
    }
    left = left - term(k);
  }
  return true;
}

bool contract(std::span<Interval> box, const Point& centre, const Enclosure& over,
              const Enclosure& at, std::span<const Row> rows) {
  return std::ranges::all_of(rows, [&](const Row& row) {
    if (over.traits(row.step).shape == Shape::broken || at[row.step].odd != 0) {
      return true;
    }
    Sides slopes;
    for (int k = 0; k < std::ssize(box); ++k) {
      slopes[k] = over.slope(row.step, k);
    }
    return contract(box, centre, at[row.step].reals, slopes, row.band);
  });
}

std::optional<std::vector<Case>> with_case(std::vector<Case> cases, const Case& added) {
  const auto same = std::ranges::find(cases, added.gap, &Case::gap);
  if (same == cases.end()) {
    cases.push_back(added);
    return cases;
  }
  *same = {added.gap, meet(same->closure, added.closure), meet(same->inner, added.inner)};
  return same->inner.empty() ? std::nullopt : std::optional(std::move(cases));
}

Interval gap_left(const Enclosure& over, std::span<const Case> cases, int gap) {
  const auto same = std::ranges::find(cases, gap, &Case::gap);
  return same == cases.end() ? over[gap].reals : meet(over[gap].reals, same->inner);
}

bool is_straight(const Enclosure& over, int step, std::span<const Interval> box) {
  if (over.traits(step).shape == Shape::broken) {
    return false;
  }
  double doubt = 0;
  double change = 0;
  for (int k = 0; k < std::ssize(box); ++k) {
    if (!box[k].is_point()) {
      doubt += over.slope(step, k).width() * box[k].width();
      change += over.slope(step, k).magnitude() * box[k].width();
    }
  }
  return doubt < change / 2;
}

}  // namespace skerry::proof
