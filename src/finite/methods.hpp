// The methods that work in floating point. None is trusted: each offers what it finds to a judge.
#pragma once

#include <functional>
#include <optional>

#include "finite/effort.hpp"
#include "finite/regrets.hpp"

namespace skerry::finite {

struct Candidate {
  Mixed profile;
  /// The strategies that should earn alike. In a degenerate game some may have no probability.
  Supports supports;
  double regret = 0;  ///< In the units of `Regrets`. Only `search` fills it in.
};

/// True ends the search. Each method gives whether that happened.
using Judge = std::function<bool(Candidate&)>;

/// Tries the methods that suit the game, cheapest first. With two players it may give up while
/// there is effort left, since exact pivoting is then the better way on.
bool search(const Table& table, Effort& effort, const Judge& judge);

bool scan_pure(const Table& table, Effort& effort, const Judge& judge);

/// Equilibria in which two players mix two strategies each, and the rest do not mix.
bool scan_pairs(const Table& table, Effort& effort, const Judge& judge);

/// For games in which two players have a choice. The first does nothing unless they are strictly
/// opposed: constant-sum, but for each one's units and for what it cannot affect.
bool simplex(const Regrets& game, Effort& effort, const Judge& judge);
bool lemke_howson(const Regrets& game, Effort& effort, const Judge& judge);

/// Follows one random path to an equilibrium. A later `attempt` takes more and shorter steps.
bool homotopy(const Regrets& game, int attempt, Effort& effort, const Judge& judge);

enum class Start : unsigned char {
  near,       ///< Close to an equilibrium, whose supports are still to be found.
  supported,  ///< Its supports are probably right, though it may be far off.
};

/// Newton's method to the last digits.
std::optional<Mixed> settle(const Regrets& game, const Mixed& start, Effort& effort,
                            Start kind = Start::near);

/// Newton's method and the homotopy keep a square matrix with a row for each strategy.
constexpr int max_smooth_strategies = 4000;

}  // namespace skerry::finite
