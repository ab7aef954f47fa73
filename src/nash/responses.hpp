// Best responses by global search: each player's kingdom evolves against a profile that stands
// still.
#pragma once

#include "nash/board.hpp"

namespace skerry::games {

enum class Effort : std::uint8_t {
  brief,     ///< To find the way. The user's options shape it.
  thorough,  ///< To check an answer. Nothing weakens it.
};

struct Responses {
  Vector payoffs;  ///< At the profile.
  Vector moves;    ///< A profile of every player's best response.
  Vector gains;    ///< Never negative. Infinite where the payoff at the profile is undefined,
  ///< as it is for a player whose limits the profile breaks.
  Vector best;              ///< The payoffs from `moves`.
  bool exhaustive = false;  ///< Whether every strategy of every player was tried.

  /// Starts with everybody staying put.
  explicit Responses(const Board& board);
  /// Takes a player's reply if it is better. Threads may offer for different players at once.
  void offer(const Match& match, int player, const ConstView& strategy, double payoff);
};

/// Throws `Halt` and returns nothing if a limit cuts the search short.
Responses respond(const Board& board, Effort effort);

/// By polishing alone, as `reply_to` does.
Responses respond_locally(const Board& board, std::span<const Vector> hints = {});

/// A guess at the time that one core needs for a search.
double core_seconds(const Match& match, Effort effort);

}  // namespace skerry::games
