// Shadow prices: what the limits must charge for the players' slopes to balance.
#pragma once

#include <optional>

#include "nash/limits.hpp"

namespace skerry::games {

/// Where a player, or all players, stand.
struct Stance {
  Vector point;
  Vector lower;
  Vector upper;
  Vector slopes;
  std::vector<Tangent> tangents;  ///< Those that do not bind are flattened.

  Stance(Seat& seat, const Vector& strategy);
  explicit Stance(const Board& board);

  /// The prices that balance the slopes best. Its step is the slope that they leave over.
  [[nodiscard]] Projection fit() const;
};

struct Appraisal {
  std::optional<bool> variational;  ///< Unless a kink hides it.
  std::optional<Vector> prices;     ///< For each tangent, if just one list is right.
};

Appraisal appraise(const Board& board);

/// About how large each price could be.
Vector price_scales(const Board& board);

}  // namespace skerry::games
