// Parts of a box, and the constraints that cut them.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "proof/enclosure.hpp"
#include "skerry/detail/rulebook.hpp"

namespace skerry::proof {

using Sides = std::array<Interval, max_width>;
using Point = std::array<double, max_width>;

Sides sides_at(const Point& at);

/// The least interval that holds the same values of the domain.
Interval snap(Interval side, const detail::Domain& domain);
/// The value of the domain nearest to `x`, in a side that is snapped.
double nearest_in(Interval side, const detail::Domain& domain, double x);
/// Nothing if no double lies between its ends.
std::optional<std::pair<Interval, Interval>> halves(Interval side, const detail::Domain& domain);

/// A constraint that may fail somewhere in a box: the step's value must be in `band`. An end that
/// cannot be passed is unbounded.
struct Row {
  int step = 0;
  Interval band;
  bool cliff = false;  ///< A point on its edge may be on the wrong side of a jump.
  bool open = false;   ///< Whether it holds at neither end.
};

/// Adds the restriction to `rows` unless it holds throughout, when it may be broken by `slack`.
/// Returns false if it holds nowhere.
bool add_row(const Enclosure& over, const Restriction& restriction, double slack,
             std::vector<Row>& rows);
/// Adds the cases that do not hold throughout, and forgets the others.
void add_rows(const Enclosure& over, std::vector<Case>& cases, std::vector<Row>& rows);

/// Whether moving variable `k` up, or down, keeps every row that holds.
bool may_move(const Enclosure& over, std::span<const Row> rows, int k, bool up);

/// Narrows `box` to where `at + slopes*(x - centre)` may lie in `band`. Returns false if nowhere.
bool contract(std::span<Interval> box, const Point& centre, Interval at, const Sides& slopes,
              Interval band);
/// The same for each row, by the mean value theorem. `at` is at the centre.
bool contract(std::span<Interval> box, const Point& centre, const Enclosure& over,
              const Enclosure& at, std::span<const Row> rows);

/// `cases` with one more, or nothing if they contradict it.
std::optional<std::vector<Case>> with_case(std::vector<Case> cases, const Case& added);
/// The values of a switch's gap that the box and the cases leave.
Interval gap_left(const Enclosure& over, std::span<const Case> cases, int gap);
/// Whether the step is near enough to linear for its cases to cut the box in two.
bool is_straight(const Enclosure& over, int step, std::span<const Interval> box);

}  // namespace skerry::proof
