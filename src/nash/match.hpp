// What all the work on one game shares.
#pragma once

#include <Eigen/Core>
#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "skerry/detail/host_islands.hpp"
#include "skerry/nash.hpp"

namespace skerry::games {

using Vector = Eigen::ArrayXd;
using ConstView = Eigen::Ref<const Vector>;

inline constexpr double lost = -kernel::infinity<double>();

inline Vector as_vector(std::span<const double> values) {
  return Eigen::Map<const Vector>(values.data(), static_cast<Eigen::Index>(values.size()));
}

/// Adding zero turns -0 into 0.
inline std::vector<double> as_list(const ConstView& values) {
  const Vector copy = values + 0.0;
  return {copy.begin(), copy.end()};
}

/// Thrown to unwind a search that has reached a limit.
struct Halt {
  StopReason reason;
};

class Match {
  /// What a game shares with those that are derived from it.
  struct Ledger {
    Ledger(const NashOptions& given, bool noisy);

    NashOptions options;
    detail::Run run;
    std::optional<std::uint64_t> max_evaluations;
    std::atomic<std::uint64_t> evaluations = 0;
    std::atomic<std::uint64_t> overhead = 0;  ///< In nanoseconds.
    std::uint64_t generations = 0;
    std::uint64_t searches = 0;
    double latest_regret = -lost;
    std::atomic<bool> out_of_evaluations = false;
    const detail::Payoffs* original = nullptr;
  };

  std::shared_ptr<Ledger> ledger_;
  std::shared_ptr<const detail::Payoffs> payoffs_;

 public:
  Match(const Game& game, const NashOptions& options);
  /// A game over the same variables, on the same clock and count. It runs on the CPU.
  Match(Match& parent, const detail::Rulebook& rules,
        std::shared_ptr<const detail::Payoffs> payoffs);
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;
  ~Match() = default;

  /// Throws `Halt` if the run is called off, or cannot afford `planned` more evaluations.
  void checkpoint(std::uint64_t planned = 0) const;
  /// Lets work go on past the limits on time and evaluations.
  void lift_limits();
  /// Settles where the islands run, for work that would take one core this long.
  void choose_device(double core_seconds);
  void report(std::string_view stage, std::uint64_t pending_evaluations = 0) const;

  /// The evaluations so far, as users count them: runs of a command, and samples of noise.
  [[nodiscard]] std::uint64_t spent() const;
  /// A guess at the time that one core has needed so far. It is a count and no clock.
  [[nodiscard]] double work_seconds() const;

  /// Adds to that for work other than evaluations.
  void charge(std::uint64_t nanoseconds) { ledger_->overhead += nanoseconds; }

  /// A key that no earlier search has had.
  kernel::Key fresh_key() { return kernel::make_key(options.seed, ++ledger_->searches); }
  Random fresh_random() { return {{fresh_key()}, 0}; }

  /// The nearest value that a discrete variable may take.
  [[nodiscard]] double snap(int variable, double value) const;
  /// The nearest profile in the box and the variables' domains.
  [[nodiscard]] Vector clamp(const Vector& profile) const;
  [[nodiscard]] Vector random_profile(Random& random) const;
  /// How many values a variable has, or strategies a player. Infinitely many, if real.
  [[nodiscard]] double values_of(int variable) const;
  [[nodiscard]] double strategies_of(int player) const;
  /// The one with this number, from 0, of a variable that has finitely many.
  [[nodiscard]] double nth_value(int variable, std::int64_t number) const;

  /// A player's part of a profile.
  template <class Profile>
  [[nodiscard]] auto part(Profile& profile, int player) const {
    return profile.segment(box.offsets[player], box.width(player));
  }

  const NashOptions& options;
  const detail::Rulebook& rules;
  const detail::Box& box;
  const detail::Payoffs& objective;  ///< In place of `rules.payoffs`.
  const int players;
  const Vector lower;
  const Vector upper;
  const Vector range;  ///< 1 for a variable that cannot move.
  const bool frugal;   ///< Whether evaluations are so dear that every search must be small.
  detail::Run& run;
  std::atomic<std::uint64_t>& evaluations;
  std::uint64_t& generations;  ///< Of the search, and not of its check.
  double& latest_regret;
  std::atomic<bool>& out_of_evaluations;
  Device device = Device::cpu;
  bool deceptive = false;  ///< Whether a check has found a deviation that a brief search missed.
  bool no_pure_equilibrium = false;  ///< Whether that has been proved.

 private:
  Match(const std::shared_ptr<Ledger>& ledger, const detail::Rulebook& rules,
        std::shared_ptr<const detail::Payoffs> payoffs);
};

/// How many samples a noisy payoff is the mean of.
int samples_of(const detail::Rulebook& rules, const NashOptions& options);

/// Each variable's range, unless that is so generous that it stands for infinity.
Vector spans_at(const Match& match, const Vector& profile);

/// How large each variable is. One near zero borrows a little size from the others.
Vector sizes_of(const Match& match, const Vector& profile);

/// The share of a variable's size that counts as its last digits.
double last_digits(const Match& match);

}  // namespace skerry::games
