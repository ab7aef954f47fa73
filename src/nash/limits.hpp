// Whether a profile meets the constraints, and ways to one that does.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "nash/board.hpp"

namespace skerry::games {

/// Where a step may go, and what counts as a long one.
struct Room {
  Vector below;  ///< At most 0.
  Vector above;
  Vector scale;
};

struct Projection {
  Vector step;
  Vector prices;  ///< For each tangent.
};

/// The step that best trades its length against going along `push`, while it meets every tangent.
Projection project(std::span<const Tangent> tangents, const Vector& push, const Room& room,
                   double max_sweeps);

/// Moves `point` until the limits hold, by the shortest steps that their tangents suggest. It
/// returns its last point, whether they do or not.
Vector restore(Vector point, const ConstView& lower, const ConstView& upper,
               const std::function<std::vector<Tangent>(const Vector&)>& tangents_at);

/// For each tangent of a board: its constraint, and the player whose own it is.
std::vector<std::pair<int, std::optional<int>>> sources_of(const Match& match);

/// The limits that the profile breaks by more than its last digits could.
std::vector<Breach> breaches(const Board& board);

/// A profile nearby that is in the box, and meets the limits if `restore` can see to that.
Vector made_lawful(Match& match, const Vector& profile);

/// The profile that breaks the limits least, by a global search.
Vector least_unlawful(Match& match, const Vector& start);

/// Whether any limit depends on more than its player's own variables, as far as trials show.
bool limits_couple_players(Match& match);

}  // namespace skerry::games
