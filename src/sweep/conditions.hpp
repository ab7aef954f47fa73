// A family's first-order conditions, as one system for `kernel::Newton`.
//
// The unknowns are the players' variables, a price for each constraint, and a blend for each kink.
// With the blend t, max(a, b) is t*a + (1 - t)*b, and t is pushed by a - b. So it rests at 0 or 1
// beside the kink, and between them on it.
#pragma once

#include <memory>
#include <vector>

#include "formula/model.hpp"
#include "skerry/kernel/complementarity.hpp"
#include "sweep/family.hpp"

namespace skerry::sweeps {

struct Conditions {
  static constexpr int max_unknowns = 128;

  /// The variables and prices must be within that limit.
  explicit Conditions(const Family& family);

  [[nodiscard]] int first_blend() const { return system.variables + prices; }
  [[nodiscard]] bool at_rest(const double* record) const {
    return record[system.record() - 1] != 0;
  }
  /// Whether a record's payoffs are defined, and it obeys every constraint to within rounding.
  [[nodiscard]] bool is_lawful(const double* record) const;

  const Family& family;
  kernel::System system;  ///< The inputs after the unknowns are the family's givens.
  int prices = 0;
  std::vector<kernel::Edge> edges;
  std::unique_ptr<const formula::FormulaModel> model;

  // Where a record has its witnesses. They are of the game as it is written, with no blends.
  int slopes = 0;            ///< For each variable, that of its owner's payoff less its charges.
  std::vector<int> amounts;  ///< For each player, where those of its restrictions start.
  int payoffs = 0;
  int reaches = 0;  ///< For each price, how far its amount moves if all variables double.

  /// The slopes and amounts before any constant was folded, so that their rounding can be bounded.
  /// They read the unknowns from `Space::own`, and the profile's entries and then the circuit's
  /// constants from `Space::profile`.
  formula::Graph graph;
  std::vector<formula::Id> unfolded;
};

}  // namespace skerry::sweeps
