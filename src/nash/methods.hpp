// Ways from a profile to a candidate equilibrium. Each fails on games that another solves, and none
// is trusted: the solver examines whatever they return. `hints` are as for `reply_to`.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "nash/responses.hpp"

namespace skerry::games {

using Responder = std::function<Responses(const Board&)>;

/// Where every slope is zero or pushes against a bound or a limit, if Newton's method gets there.
/// It is exact on smooth games, and indifferent to whether best responses converge. All players pay
/// one price for a shared limit. Discrete variables stay as they are.
std::optional<Vector> solve_first_order(Match& match, const Vector& start);

/// For games with shared limits whose payoffs have kinks: the players are charged for the limits in
/// place of being bound by them, and the prices rise until they are met.
std::optional<Vector> adjust_prices(Match& match, const Vector& start,
                                    std::span<const Vector> hints);

/// A fixed point of the players' responses, by Anderson's acceleration. It needs no slopes, so it
/// solves games whose optima sit on kinks.
Vector accelerate_responses(Match& match, const Vector& start, const Responder& respond,
                            int max_visits);

/// Players respond one after another, which settles games of congestion and coordination where
/// simultaneous responses chase each other for ever.
Vector take_turns(Match& match, const Vector& start, std::span<const Vector> hints);

/// Evolves whole profiles towards the least regret. It is slow, and so for few variables, but it
/// solves games in which responses jump, and finds the nearest thing in those with no equilibrium.
/// A `start` that is one player's strategy makes it search the profiles in which all play alike.
/// `reach` is as for `evolve_profiles`.
Vector minimize_regret(Match& match, const Vector& start, std::span<const Vector> hints,
                       const Vector& reach = {});

}  // namespace skerry::games
