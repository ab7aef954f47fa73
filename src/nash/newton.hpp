// Newton's method for a point of rest in a box.
#pragma once

#include <optional>

#include "nash/match.hpp"

namespace skerry::games {

/// A slope for each unknown, which says which way its owner would move it.
class Field {
 public:
  virtual ~Field() = default;

  virtual Vector slopes(const Vector& point) = 0;
  /// If each owner alone moved from the point of the last `slopes` to its part of `moves`.
  virtual Vector slopes_alone(const Vector& moves) = 0;

  Vector lower;
  Vector upper;
  Vector range;  ///< The scale of each unknown, above 0.

 protected:
  /// The bounds of an unknown that has none, in its scale.
  static constexpr double far = 1e6;
};

/// Where every slope is zero or pushes against a bound, if the method gets there.
std::optional<Vector> find_rest(Match& match, Field& field, const Vector& start);

}  // namespace skerry::games
