// Games in which each player chooses numbers.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "concepts.hpp"
#include "detail/lambda_objective.hpp"
#include "detail/rulebook.hpp"
#include "variable.hpp"

namespace skerry::formula {
struct Variation;
}  // namespace skerry::formula

SKERRY_HOST_TYPES_BEGIN
namespace skerry {

/// A player who maximises `payoff`, or a family of `count` such players.
template <class F>
struct Player {
  static_assert(Payoff<F>,
                "a payoff takes skerry::Variables, returns a number, and is not mutable");

  Player(Bounds variable, F its_payoff, int members = 1)
      : Player(std::vector{variable}, std::move(its_payoff), members) {}
  Player(const std::vector<Bounds>& bounds, F its_payoff, int members = 1)
      : payoff(std::move(its_payoff)), count(members) {
    for (const auto& [lower, upper] : bounds) {
      variables.push_back(Variable::real(lower, upper));
    }
  }
  /// Real, integer and choice variables, in any mix.
  Player(std::vector<Variable> its_variables, F its_payoff, int members = 1)
      : variables(std::move(its_variables)), payoff(std::move(its_payoff)), count(members) {}

  std::vector<Variable> variables;
  F payoff;
  int count;
};

struct Constraint {
  std::function<double(Variables)> amount;  ///< It must be at most 0.
  bool equality = false;                    ///< Or just 0.
};

/// A player or a family, as a game file names it.
struct Role {
  struct Variable : skerry::Variable {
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
struct PayoffChain {
  SKERRY_INLINE double operator()(Island /*island*/, const Variables& /*x*/,
                                  Random& /*random*/) const {
    return 0;
  }
};

template <class F, class... Rest>
struct PayoffChain<F, Rest...> {
  static constexpr bool noisy = !gives<F, double, Variables>;

  explicit PayoffChain(const Player<F>& player, const Player<Rest>&... others)
      : payoff(player.payoff), count(player.count), rest(others...) {}

  SKERRY_INLINE double operator()(Island island, const Variables& x, Random& random) const {
    if (island.kingdom >= count) {
      return rest({island.kingdom - count, island.index}, x, random);
    }
    if constexpr (noisy) {
      return static_cast<double>(payoff(x, random));
    } else {
      return static_cast<double>(payoff(x));
    }
  }

  F payoff;
  int count;
  PayoffChain<Rest...> rest;
};

}  // namespace detail

/// A profile is one array: the first player's variables, then the second's, and so on.
class Game {
 public:
  template <class F, class... Fs>
  explicit Game(const Player<F>& player, const Player<Fs>&... others) {
    add_players(player.variables, player.count);
    (add_players(others.variables, others.count), ...);
    rules_.noisy = (detail::PayoffChain<F>::noisy || ... || detail::PayoffChain<Fs>::noisy);
    using All = detail::PayoffChain<F, Fs...>;
    constexpr bool gpu = (detail::runs_on_gpu<F> && ... && detail::runs_on_gpu<Fs>);
    adopt(std::make_shared<detail::LambdaObjective<All, gpu>>(All(player, others...), box()));
  }

  /// For other front ends, which bring their own payoffs. `finish` gives the rules those, and
  /// limits.
  Game(std::vector<Role> roles, std::vector<std::string> constraints,
       const std::function<void(detail::Rulebook&)>& finish);

  /// For a game of lambdas: a constraint on each of `count` players from `player`.
  void constrain(int player, Constraint constraint, int count = 1);
  /// Likewise, one that binds all players together.
  void share(Constraint constraint);
  /// Says that an evaluation costs far more than any amount of thought about it, so that searches
  /// make few. A game with a command starts so.
  void set_costly(bool costly) { rules_.costly = costly; }

  /// A game file. An `Error` gives the line and column of any fault.
  static Game read(const std::filesystem::path& path);
  /// The text of a game file. Errors call it `name`.
  static Game parse(std::string text, std::string name = "game");
  /// For sweeps: the same, with some parameters changed or left open.
  static Game parse(std::string text, std::string name, formula::Variation& variation);

  [[nodiscard]] int players() const { return box().kingdoms(); }
  [[nodiscard]] int variables() const { return box().size(); }
  /// Where a player's variables start in a profile.
  [[nodiscard]] int first_variable(int player) const { return box().offsets.at(player); }
  [[nodiscard]] Bounds bounds(int variable) const {
    return {box().lowers.at(variable), box().uppers.at(variable)};
  }

  /// Both are empty for a game of lambdas.
  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] const std::vector<Role>& roles() const { return roles_; }
  [[nodiscard]] const Role& role_of(int player) const;

  /// Such as `firm[3]` and `x[3][1]`, counting from 1. Lambdas' have numbers, from 0.
  [[nodiscard]] std::string player_name(int player) const;
  [[nodiscard]] std::string variable_name(int variable) const;

  /// What the file says of a variable, by its place in a profile.
  [[nodiscard]] const Role::Variable& variable_at(int variable) const;
  [[nodiscard]] int owner_of(int variable) const;

  /// As the file writes them, or for lambdas their numbers from 0, in the order they were added.
  [[nodiscard]] const std::vector<std::string>& constraints() const { return constraints_; }
  /// The file, and the tables and programs that it names.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

  /// For the solver: payoffs as fitness, so with costs negated.
  [[nodiscard]] const detail::Rulebook& rules() const { return rules_; }
  [[nodiscard]] const detail::Box& box() const { return rules_.box; }
  [[nodiscard]] const detail::Payoffs& objective() const { return *rules_.payoffs; }

 private:
  class Reader;

  Game() = default;

  void add_players(const std::vector<Variable>& variables, int count);
  void adopt(std::shared_ptr<const detail::Objective> lambdas);
  void add_constraint(int first, int count, bool shared, Constraint constraint);

  detail::Rulebook rules_;
  std::string title_;
  std::vector<Role> roles_;
  std::vector<std::string> constraints_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace skerry
SKERRY_HOST_TYPES_END
