// A player's quick, deterministic ways to a better strategy. They polish what the islands find, and
// stand in for them inside iterations that need thousands of responses.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "nash/board.hpp"

namespace skerry::games {

struct Reply {
  Vector strategy;
  double payoff = lost;
};

/// Takes the best of the seat's first `count` candidates if it is better, and returns their
/// payoffs.
std::span<const double> take_best(Seat& seat, int count, Reply& reply);

/// Takes the best of these values for variable `k`, if it is better. Bounds cut them short.
void try_values(Seat& seat, Reply& reply, int k, std::span<const double> values);

/// The slopes in units of each variable's range, with 0 for those that push against a bound.
Vector free_slope(Seat& seat, const Vector& strategy);

/// The values in a profile, sorted: payoffs often jump where one player's value passes another's.
/// A scan costs the square of a player's variables, so a game too large for scans has none.
std::vector<double> landmarks_of(const Match& match, const Vector& profile);

/// Uphill by projected L-BFGS, which follows the narrow valleys where random steps fail. A
/// player with limits goes by `descend`.
void climb(Seat& seat, Reply& reply);

/// Along one variable after another: a grid, the bounds, the landmarks and steps of every size,
/// then ever closer round the best. It needs no slopes, so it lands on kinks and jumps.
void scan(Seat& seat, Reply& reply, std::span<const double> landmarks);

/// The best of the strategies in which all variables do something at once: corners of the box,
/// zero, and copies of some rivals'. A fixed cost is saved only there, and no random search comes
/// by.
Reply best_extreme(Seat& seat, const Vector& profile);

/// For a player with finitely many strategies: puts them all in the seat, a batch at a time.
void for_each_strategy(Seat& seat, const std::function<void(int count)>& f);
/// The best of them, or `start` if none is better.
Reply try_all(Seat& seat, const ConstView& start);

/// From `start`: a scan if there are landmarks, then a climb.
Reply polish(Seat& seat, const ConstView& start, std::span<const double> landmarks);

/// Polishes the best of the player's parts of `profile` and of `hints`. Hints are earlier
/// responses, which keep a peak in view that only a global search could find.
Reply reply_to(Seat& seat, const Vector& profile, std::span<const Vector> hints,
               std::span<const double> landmarks);

/// About how many evaluations `polish` makes.
inline constexpr double polish_evaluations = 500;

}  // namespace skerry::games
