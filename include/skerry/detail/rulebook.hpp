// A game as the solver sees it: what each player may choose, and what it gets.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "objective.hpp"

namespace skerry::formula {
struct GameFormulas;
}  // namespace skerry::formula

namespace skerry::detail {

/// The values that a variable may take between its bounds.
struct Domain {
  bool discrete = false;          ///< Whole numbers, unless there are `choices`.
  std::vector<double> choices{};  ///< Sorted and distinct.
};

/// A constraint. Its amount must be at most 0, or for an equality just 0.
struct Limit {
  bool equality = false;
  int source = 0;  ///< Which of the game's constraints, as the user wrote them, it is part of.
};

/// The random samples that a noisy payoff is the mean of. All profiles get the same ones.
struct Draw {
  kernel::Key key{};
  int count = 1;
};

/// `score` gives payoffs, with costs negated, for values in their domains and whatever the
/// constraints say.
class Payoffs : public Objective {
 public:
  /// Fills a row from `batch.fitness` on, `batch.stride` apart, for each of the player's limits.
  virtual void amounts(const Batch<double>& /*batch*/) const {}
  /// As `slopes`, for the amount of the player's limit with this number.
  virtual void amount_slopes(int /*limit*/, const kernel::Scene& /*scene*/, const double* /*own*/,
                             double* /*out*/) const {}

  [[nodiscard]] virtual const formula::GameFormulas* formulas() const { return nullptr; }

  /// Payoffs that take samples, or that a halt must cut short, give a copy for one run to use.
  /// Such a copy gives others, for other draws, which share its `calls` and its `failure`.
  [[nodiscard]] virtual std::shared_ptr<const Payoffs> for_run(Run& /*run*/,
                                                               const Draw& /*draw*/) const {
    return nullptr;
  }
  /// How often the user's code has run, where that is not once for each evaluation.
  [[nodiscard]] virtual std::optional<std::uint64_t> calls() const { return std::nullopt; }
  /// Why an evaluation failed, if one has and it is known.
  [[nodiscard]] virtual std::string failure() const { return {}; }
};

struct Rulebook {
  Box box;
  std::vector<Domain> domains{};  ///< For each variable, or empty where all are real.
  /// For each player, or empty where there are none. The first `shared` are the same for all.
  std::vector<std::vector<Limit>> limits{};
  int shared = 0;
  bool noisy = false;
  bool costly = false;  ///< An evaluation costs far more than any amount of thought about it.

  std::shared_ptr<const Payoffs> payoffs{};

  [[nodiscard]] bool discrete(int variable) const {
    return !domains.empty() && domains[variable].discrete;
  }
  [[nodiscard]] std::span<const Limit> limits_of(int player) const {
    return limits.empty() ? std::span<const Limit>() : limits[player];
  }
  /// Whether the box is all that there is to obey.
  [[nodiscard]] bool plain() const { return domains.empty() && limits.empty(); }
};

}  // namespace skerry::detail
