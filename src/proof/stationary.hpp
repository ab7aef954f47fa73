// What the first-order conditions say of a box of profiles.
#pragma once

#include "proof/circuit.hpp"
#include "proof/region.hpp"

namespace skerry::proof {

/// A game's whole tape, enclosed with bends over a box that reaches a little beyond the profiles in
/// question, so that a slope there speaks of a real move.
class Stationary {
 public:
  Stationary(const Circuit& circuit, const Enclosure& over);

  /// Takes stock after `over` has changed. Returns false if nobody can be in equilibrium there.
  bool update(std::vector<Case>& cases);

  /// Each of these narrows the box, and returns false if nothing is left of it.
  /// A player who gains by any small move one way must be at that bound.
  [[nodiscard]] bool by_signs(std::span<Interval> box) const;
  /// By the constraints, and by the interval Newton method. `at` has slopes at the centre.
  [[nodiscard]] bool by_newton(std::span<Interval> box, const Point& centre,
                               const Enclosure& at) const;

  /// Whether the box has one equilibrium at most, by Rosen's diagonal strict concavity.
  [[nodiscard]] bool is_monotone(std::span<const Interval> box) const;

 private:
  [[nodiscard]] int payoff_of(int k) const { return circuit_.whole.aims[owners_[k]].payoff; }
  [[nodiscard]] Interval bounds(int k) const {
    return {circuit_.box.lowers[k], circuit_.box.uppers[k]};
  }
  [[nodiscard]] bool is_real(int k) const {
    return !circuit_.domains[k].discrete && !bounds(k).is_point();
  }
  [[nodiscard]] bool is_free(int k, bool up) const {
    return may_move(over_, bars_[owners_[k]], k, up);
  }
  [[nodiscard]] Sides bends_of(int k) const;
  [[nodiscard]] bool precondition(std::span<Interval> box, const Point& centre, const Enclosure& at,
                                  std::span<const int> inside) const;
  [[nodiscard]] bool has_convex_choices() const;

  const Circuit& circuit_;
  const Enclosure& over_;
  int size_;
  std::vector<int> owners_;
  std::vector<Row> rows_;               ///< All that may fail in the box.
  std::vector<std::vector<Row>> bars_;  ///< For each player, those that may bar a small move.
};

}  // namespace skerry::proof
