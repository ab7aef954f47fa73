// Nash equilibria: profiles from which no player gains by deviating alone.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "game.hpp"
#include "result.hpp"

namespace skerry {

enum class Method : unsigned char {
  automatic,    ///< Searches for best responses, accelerated and polished.
  coevolution,  ///< Each kingdom evolves against the others' champions, and nothing more.
};

enum class Strategies : unsigned char {
  any,  ///< Pure ones, and mixed ones if no pure equilibrium turns up.
  pure,
  mixed,  ///< Straight to the search for mixtures, which may yet end at a pure equilibrium.
};

struct NashProgress {
  std::string_view stage;
  std::uint64_t evaluations = 0;
  double seconds = 0;
  double regret = 0;  ///< Of the latest profile to be examined. Infinite before the first.
};

struct NashOptions {
  std::uint64_t seed = 0;
  Device device = Device::automatic;
  int threads = 0;
  Method method = Method::automatic;
  Strategies strategies = Strategies::any;
  /// How many samples of a noisy payoff are averaged: by default 1,000, or 4 if it is costly.
  std::optional<int> samples{};
  /// A gain is negligible below this share of what is at stake near the profile.
  double tolerance = 1e-8;

  // These shape the search. The check of its answer is always the same, and in double precision.
  Precision precision = Precision::f64;
  std::optional<int> islands{};
  std::optional<int> population{};
  std::optional<Migration> migration{};
  Genetic genetic{};
  /// With `Method::automatic`, `generations` is for each search for best responses, and a target,
  /// a stall or a callback is an error.
  Stop stop{};

  /// Called now and then, on the thread that called `nash`.
  std::function<void(const NashProgress&)> progress{};
};

enum class Evidence : unsigned char {
  unchecked,  ///< A halt came before the check was done.
  searched,
  proved,
};

std::string_view name(Evidence evidence);

struct Atom {
  double probability = 1;
  std::vector<double> strategy;  ///< One player's variables.
};

/// A player's mixed strategy.
using Mixture = std::vector<Atom>;

/// What a player would gain for each unit by which a constraint were loosened.
struct Price {
  int constraint = 0;         ///< Its place in `Game::constraints`.
  std::optional<int> player;  ///< None for a shared one.
  std::vector<double> parts;  ///< One for each comparison in it.
};

struct Breach {
  int constraint = 0;
  std::optional<int> player;
  double amount = 0;
};

/// A profile, and the best that each player was found to have instead.
struct Assessment {
  std::vector<double> profile;     ///< With mixtures, each player's likeliest strategy.
  std::vector<Mixture> mixtures;   ///< For each player, unless the profile is pure.
  std::vector<double> payoffs;     ///< For each player. One who minimises has its cost here.
  std::vector<double> deviations;  ///< A profile of every player's best deviation.
  std::vector<double> gains;       ///< From those. Infinite where a payoff is undefined.
  double regret = 0;               ///< The greatest gain.

  bool equilibrium = false;  ///< Whether it passed the check.
  bool approximate = false;  ///< It did not, but stands for mixtures that have no finite form.
  Evidence evidence = Evidence::unchecked;
  double bound = std::numeric_limits<double>::infinity();  ///< If proved: no gain is greater.
  std::uint64_t check_evaluations = 0;
  std::optional<Bounds> interval;  ///< With noisy payoffs: of the regret, with 95% confidence.

  std::optional<Breach> breach;  ///< A constraint that it breaks.
  std::optional<bool>
      variational;  ///< Whether all players put one price on each shared constraint.
  std::vector<Price> prices;
  std::optional<bool> stable;  ///< In a list: whether best responses lead back to it.
};

struct NashSummary : Summary {
  std::string failure;               ///< Why a run of the game's command failed, if one did.
  bool no_pure_equilibrium = false;  ///< Whether it was proved that there is none.
};

/// An equilibrium, or else the profile of least regret that the search reached.
struct NashResult : NashSummary, Assessment {};

struct Equilibria : NashSummary {
  std::vector<Assessment> equilibria;
  std::optional<Assessment> best;  ///< If there are none: the profile of least regret.
  bool complete = false;           ///< Whether it is known that there are no others,
  bool covers_mixed = false;       ///< and whether that speaks of mixed ones too.
  bool continuum = false;          ///< Whether some stand for infinitely many.
};

NashResult nash(const Game& game, const NashOptions& options = {});

/// The distinct equilibria, repelling ones too.
Equilibria all_equilibria(const Game& game, const NashOptions& options = {});

/// Looks for a profitable deviation from a profile, as `nash` does from its own answers.
NashResult check(const Game& game, std::span<const double> profile,
                 const NashOptions& options = {});
NashResult check_mixed(const Game& game, const std::vector<Mixture>& mixtures,
                       const NashOptions& options = {});

/// For each of `profiles`, every player's best response to the others, by a brief search. A
/// limit in `options.stop` may leave the list short.
std::vector<std::vector<double>> best_responses(const Game& game,
                                                const std::vector<std::vector<double>>& profiles,
                                                const NashOptions& options = {});

}  // namespace skerry
