// A game at one profile, and what a player can work out there.
#pragma once

#include <Eigen/Core>
#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "skerry/detail/host_islands.hpp"
#include "skerry/nash.hpp"

namespace skerry::games {

using Vector = Eigen::ArrayXd;
using ConstView = Eigen::Ref<const Vector>;

inline constexpr double lost = -kernel::infinity<double>();

/// Thrown to unwind a search that has reached a limit.
struct Halt {
  StopReason reason;
};

/// What all the work on one game shares.
class Match {
 public:
  Match(const Game& game, const NashOptions& options);

  /// Throws `Halt` if the run is called off, or cannot afford `planned` more evaluations.
  void checkpoint(std::uint64_t planned = 0) const;
  /// Lets work go on past the limits on time and evaluations.
  void lift_limits();
  /// Settles where the islands run, for work that would take one core this long.
  void choose_device(double core_seconds);
  void report(std::string_view stage, std::uint64_t pending_evaluations = 0) const;

  /// A key that no earlier search has had.
  kernel::Key fresh_key() { return kernel::make_key(options.seed, ++searches_); }
  Random fresh_random() { return {{fresh_key()}, 0}; }

  [[nodiscard]] Vector clamp(const Vector& profile) const { return profile.max(lower).min(upper); }
  [[nodiscard]] Vector random_profile(Random& random) const;
  /// A player's part of a profile.
  template <class Profile>
  [[nodiscard]] auto part(Profile& profile, int player) const {
    return profile.segment(box.offsets[player], box.width(player));
  }

  const NashOptions& options;
  const detail::Box& box;
  const detail::Objective& objective;
  const int players;
  const Vector lower;
  const Vector upper;
  const Vector range;  ///< 1 for a variable that cannot move.
  detail::Run run;
  Device device = Device::cpu;
  std::atomic<std::uint64_t> evaluations = 0;
  std::uint64_t generations = 0;  ///< Of the search, and not of its check.
  double latest_regret = -lost;
  mutable std::atomic<bool> out_of_evaluations = false;
  bool deceptive = false;  ///< Whether a check has found a deviation that a brief search missed.

 private:
  std::uint64_t searches_ = 0;
  std::optional<std::uint64_t> max_evaluations_;
};

/// One player's view of a profile. A thread keeps one, and moves it from player to player.
class Seat {
 public:
  static constexpr int capacity = 64;

  explicit Seat(Match& the_match) : match(the_match) {}
  Seat(const Seat&) = delete;
  Seat& operator=(const Seat&) = delete;
  ~Seat() { match.evaluations += evaluations_; }

  void sit(int player, const double* profile, const double* context);

  [[nodiscard]] int player() const { return scene_.island.kingdom; }
  [[nodiscard]] int width() const { return match.box.width(player()); }
  [[nodiscard]] auto lower() const { return match.part(match.lower, player()); }
  [[nodiscard]] auto upper() const { return match.part(match.upper, player()); }
  [[nodiscard]] auto range() const { return match.part(match.range, player()); }

  /// Variable `k` of each candidate.
  [[nodiscard]] double* row(int k) const { return rows_.data() + std::ptrdiff_t{k} * capacity; }
  /// Makes the first `count` candidates copies of `strategy`.
  void fill(const ConstView& strategy, int count) const;
  /// The payoffs of the first `count` candidates, with `lost` for any that is not finite.
  std::span<const double> score(int count);

  double payoff(const ConstView& strategy);
  /// By the formula's derivatives, or else by finite differences.
  void slopes(const ConstView& strategy, Eigen::Ref<Vector> out);

  Match& match;

 private:
  kernel::Scene scene_;
  detail::Array<double> rows_;  ///< With one more, for the payoffs.
  int rows_held_ = 0;
  std::uint64_t evaluations_ = 0;
};

/// A profile with its context prepared for every player.
class Board {
 public:
  explicit Board(Match& the_match) : match(the_match), context_(match.objective.context_size()) {}

  void set(const Vector& profile);
  [[nodiscard]] const Vector& profile() const { return profile_; }
  [[nodiscard]] std::span<const double> context() const { return context_; }

  /// Calls `f` for each player, on many threads. Each call makes about `evaluations`.
  void each_player(double evaluations, const std::function<void(Seat&)>& f) const;

  /// Each player's payoff and slopes if it alone plays its part of `moves`.
  [[nodiscard]] Vector payoffs(const Vector& moves) const;
  [[nodiscard]] Vector slopes(const Vector& moves) const;

  Match& match;

 private:
  Vector profile_;
  std::vector<double> context_;
};

}  // namespace skerry::games
