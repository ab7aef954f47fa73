// Games in which each player chooses real numbers between bounds.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "concepts.hpp"
#include "detail/lambda_objective.hpp"

SKERRY_HOST_TYPES_BEGIN
namespace skerry {

/// A player who maximises `payoff`, or a family of `count` such players.
template <class F>
struct Player {
  static_assert(Payoff<F>,
                "a payoff takes skerry::Variables, returns a number, and is not mutable");

  Player(Bounds variable, F its_payoff, int members = 1)
      : Player(std::vector{variable}, std::move(its_payoff), members) {}
  Player(std::vector<Bounds> its_variables, F its_payoff, int members = 1)
      : variables(std::move(its_variables)), payoff(std::move(its_payoff)), count(members) {}

  std::vector<Bounds> variables;
  F payoff;
  int count;
};

/// A player or a family, as a game file names it.
struct Role {
  struct Variable {
    std::string name;
    int size = 0;    ///< 0 for a single number.
    int offset = 0;  ///< Among its owner's numbers.
  };

  std::string name;
  int first = 0;    ///< The number of its first player.
  int members = 0;  ///< 0 for a single player.
  bool minimizes = false;
  std::vector<Variable> variables;
};

namespace detail {

/// Calls the payoff of the player that an island works for.
template <class... Fs>
struct Payoffs {
  SKERRY_INLINE double operator()(Island /*island*/, const Variables& /*x*/,
                                  Random& /*random*/) const {
    return 0;
  }
};

template <class F, class... Rest>
struct Payoffs<F, Rest...> {
  explicit Payoffs(const Player<F>& player, const Player<Rest>&... others)
      : payoff(player.payoff), count(player.count), rest(others...) {}

  SKERRY_INLINE double operator()(Island island, const Variables& x, Random& random) const {
    return island.kingdom < count ? static_cast<double>(payoff(x))
                                  : rest({island.kingdom - count, island.index}, x, random);
  }

  F payoff;
  int count;
  Payoffs<Rest...> rest;
};

}  // namespace detail

/// A profile is one array: the first player's variables, then the second's, and so on.
class Game {
 public:
  template <class F, class... Fs>
  explicit Game(const Player<F>& player, const Player<Fs>&... others) {
    box_.add(player.variables, player.count);
    (box_.add(others.variables, others.count), ...);
    using All = detail::Payoffs<F, Fs...>;
    constexpr bool gpu = (detail::runs_on_gpu<F> && ... && detail::runs_on_gpu<Fs>);
    payoffs_ = std::make_shared<detail::LambdaObjective<All, gpu>>(All(player, others...), box_);
  }

  /// A game file. An `Error` gives the line and column of any fault.
  static Game read(const std::filesystem::path& path);
  /// The text of a game file. Errors call it `name`.
  static Game parse(std::string text, std::string name = "game");

  [[nodiscard]] int players() const { return box_.kingdoms(); }
  [[nodiscard]] int variables() const { return box_.size(); }
  /// Where a player's variables start in a profile.
  [[nodiscard]] int first_variable(int player) const { return box_.offsets.at(player); }
  [[nodiscard]] Bounds bounds(int variable) const {
    return {box_.lowers.at(variable), box_.uppers.at(variable)};
  }

  /// Both are empty for a game of lambdas.
  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] const std::vector<Role>& roles() const { return roles_; }
  [[nodiscard]] const Role& role_of(int player) const;

  /// Such as `firm[3]` and `x[3][1]`, counting from 1. Lambdas' have numbers, from 0.
  [[nodiscard]] std::string player_name(int player) const;
  [[nodiscard]] std::string variable_name(int variable) const;

  /// For the solver: payoffs as fitness, so with costs negated.
  [[nodiscard]] const detail::Box& box() const { return box_; }
  [[nodiscard]] const detail::Objective& objective() const { return *payoffs_; }

 private:
  Game() = default;

  detail::Box box_;
  std::shared_ptr<const detail::Objective> payoffs_;
  std::string title_;
  std::vector<Role> roles_;
};

}  // namespace skerry
SKERRY_HOST_TYPES_END
