// One player's view of a profile.
#pragma once

#include <span>
#include <vector>

#include "nash/match.hpp"

namespace skerry::games {

/// A limit near some point, to first order.
struct Tangent {
  int first = 0;  ///< The variable that its slopes start at.
  Vector slopes;  ///< 0 by a discrete variable.
  double amount = 0;
  bool equality = false;

  [[nodiscard]] double excess() const { return equality ? std::abs(amount) : amount; }
  /// How much the amount changes if each variable does by `by`.
  [[nodiscard]] double reach(const ConstView& by) const {
    return (slopes * by.segment(first, slopes.size())).abs().sum();
  }
};

/// A thread keeps one, and moves it from player to player.
class Seat {
 public:
  static constexpr int capacity = 64;

  explicit Seat(Match& the_match) : match(the_match) {}
  Seat(const Seat&) = delete;
  Seat& operator=(const Seat&) = delete;
  ~Seat() { match.evaluations += evaluations_; }

  /// A shared limit that the profile breaks may be broken as far, unless the seat is `strict`. It
  /// is often not this player's to mend.
  void sit(int player, const double* profile, const double* context, bool strict = false);

  [[nodiscard]] int player() const { return scene_.island.kingdom; }
  [[nodiscard]] int width() const { return match.box.width(player()); }
  /// The place in a profile of the player's variable `k`.
  [[nodiscard]] int place(int k) const { return match.box.offsets[player()] + k; }
  [[nodiscard]] bool discrete(int k) const { return match.rules.discrete(place(k)); }
  [[nodiscard]] auto lower() const { return match.part(match.lower, player()); }
  [[nodiscard]] auto upper() const { return match.part(match.upper, player()); }
  [[nodiscard]] auto range() const { return match.part(match.range, player()); }
  [[nodiscard]] std::span<const detail::Limit> limits() const { return limits_; }
  /// How far each of those may be passed.
  [[nodiscard]] const Vector& allowed() const { return allowed_; }

  /// Variable `k` of each candidate.
  [[nodiscard]] double* row(int k) const { return rows_.data() + std::ptrdiff_t{k} * capacity; }
  /// Makes the first `count` candidates copies of `strategy`.
  void fill(const ConstView& strategy, int count) const;
  /// The first `count` candidates, moved into their domains, with their results' row.
  [[nodiscard]] detail::Batch<double> batch(int count) const;

  /// Their payoffs, with `lost` for any that is not finite or that breaks a limit.
  std::span<const double> score(int count);
  /// Whatever the limits say.
  std::span<double> raw_score(int count);
  /// Works out their amounts, which are then in `amount_row`.
  void measure(int count) const;
  [[nodiscard]] const double* amount_row(int limit) const { return row(width() + 1 + limit); }

  /// Unlike `score`, this forgives a limit that only rounding breaks, and `score` then does too.
  double payoff(const ConstView& strategy);
  double raw_payoff(const ConstView& strategy);
  /// By the formula's derivatives, or else by finite differences.
  void slopes(const ConstView& strategy, Eigen::Ref<Vector> out);
  std::vector<Tangent> tangents(const ConstView& strategy);

  Match& match;

 private:
  /// `evaluate(count)` fills `results` rows from the one that it returns. `store(result, k,
  /// slope)`.
  template <class Evaluate, class Store>
  void differentiate(const ConstView& strategy, int results, Evaluate evaluate, Store store);
  void flatten_discrete(Eigen::Ref<Vector> slopes) const;
  bool forgive(const ConstView& strategy);

  kernel::Scene scene_;
  std::span<const detail::Limit> limits_;
  Vector granted_;  ///< As `allowed_`, before any rounding was forgiven.
  Vector allowed_;
  detail::Array<double> rows_;  ///< The variables, the payoffs, and each limit's amounts.
  int rows_held_ = 0;
  std::uint64_t evaluations_ = 0;
};

}  // namespace skerry::games
