// Grids of strategies for mixtures that have densities. Coarse ones first close in on where the
// mass is, however generous the bounds, and finer ones then cover that.
#pragma once

#include "nash/supports.hpp"

namespace skerry::games {

class Grids {
 public:
  Grids(const Match& match, double max_profiles);

  [[nodiscard]] bool remain() const { return steps_left_ > 0; }
  [[nodiscard]] Supports supports() const;
  /// To the next grid, given an equilibrium on this one.
  void advance(const Examined& examined);

 private:
  [[nodiscard]] std::vector<Vector> grid(int player) const;
  void close_in(const Examined& examined, const Vector& margin);

  const Match& match_;
  int finest_;
  int side_;  ///< How many values each variable has.
  int steps_left_;
  Vector low_;
  Vector high_;
};

}  // namespace skerry::games
