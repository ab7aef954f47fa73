// Shadow prices: what the limits must charge for the players' slopes to balance.
#pragma once

#include "nash/board.hpp"

namespace skerry::games {

struct Fit {
  Vector prices;          ///< For each tangent. 0 for one that does not bind.
  bool binds = false;     ///< Whether a shared one does.
  bool balanced = false;  ///< Whether the prices leave no slope over.
};

/// For any `slopes` and `tangents` at `point`, whose variables have these `sizes`.
Fit fit_prices(const Vector& slopes, std::vector<Tangent> tangents, const ConstView& point,
               const ConstView& lower, const ConstView& upper, const Vector& sizes, int shared = 0);
Fit fit_prices(const Board& board);

/// About how large each price could be.
Vector price_scales(const Board& board);

}  // namespace skerry::games
