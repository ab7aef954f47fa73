// Pure Nash equilibria: profiles from which no player gains by deviating alone.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "game.hpp"
#include "result.hpp"

namespace skerry {

enum class Method : unsigned char {
  automatic,    ///< Searches for best responses, accelerated and polished.
  coevolution,  ///< Each kingdom evolves against the others' champions, and nothing more.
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

/// A profile, and the best that each player was found to have instead.
struct Assessment {
  std::vector<double> profile;
  std::vector<double> payoffs;     ///< For each player. One who minimises has its cost here.
  std::vector<double> deviations;  ///< A profile of every player's best deviation.
  std::vector<double> gains;       ///< From those. Infinite where a payoff is undefined.
  double regret = 0;               ///< The greatest gain.
  bool checked = false;            ///< Whether it had the full check, which a halt cuts short.
  bool equilibrium = false;        ///< Whether it passed.
};

/// An equilibrium, or else the profile of least regret that the search reached.
struct NashResult : Summary, Assessment {};

NashResult nash(const Game& game, const NashOptions& options = {});

/// Searches for a profitable deviation from `profile`, as `nash` does from its own answers.
NashResult check(const Game& game, std::span<const double> profile,
                 const NashOptions& options = {});

/// For each of `profiles`, every player's best response to the others, by a brief search. A
/// limit in `options.stop` may leave the list short.
std::vector<std::vector<double>> best_responses(const Game& game,
                                                const std::vector<std::vector<double>>& profiles,
                                                const NashOptions& options = {});

}  // namespace skerry
