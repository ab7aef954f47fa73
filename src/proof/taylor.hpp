// Upper bounds on a payoff where its rows hold, from expansions of the Lagrangian about a centre.
#pragma once

#include "proof/quadratic.hpp"

namespace skerry::proof {

/// The enclosures are over a box that holds both `box` and the centre, and at that centre.
struct Expansion {
  const Enclosure& over;
  const Enclosure& at;
  int payoff;
  std::span<const Row> rows;
  std::span<const Interval> box;
  const Point& centre;
};

class Taylor {
 public:
  /// A bound on how far the payoff rises above its value at the centre. It is true for any
  /// `multipliers`, one for each row or none. It tries no harder once it has reached `enough`.
  double rise(const Expansion& e, std::span<const double> multipliers, double enough);

 private:
  double first_order(const Expansion& e, std::span<const double> multipliers);
  /// `spare` is how much of the bound the squares may cost, and 0 for none.
  double second_order(const Expansion& e, std::span<const double> multipliers, double spare,
                      double enough);
  void add_row(const Expansion& e, const Row& row, double multiplier, double weight);

  Sides moves_;
  Quadratic quadratic_;
};

}  // namespace skerry::proof
