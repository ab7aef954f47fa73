// Games in which each player mixes a few strategies. Every answer is checked in rational numbers.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nash.hpp"

namespace skerry {
namespace finite {
struct Description;
}  // namespace finite

/// Every player maximises. A double stands for its shortest decimal, so 0.1 is one tenth.
class FiniteGame {
 public:
  /// A row for each strategy of the first player, and a column for each of the second.
  using Matrix = std::vector<std::vector<double>>;
  using Payoff = std::function<double(int player, std::span<const int> strategies)>;

  FiniteGame(const Matrix& first, const Matrix& second);
  static FiniteGame zero_sum(const Matrix& first);
  /// Any number of players, with so many strategies each.
  static FiniteGame tabulate(std::vector<int> sizes, const Payoff& payoff);

  /// A Gambit .nfg file, or a TOML file of matrices. An `Error` gives the place of any fault.
  static FiniteGame read(const std::filesystem::path& path);
  /// The text of one. Errors call it `name`.
  static FiniteGame parse(const std::string& text, const std::string& name = "game");
  /// The same, but gives none for the text of another kind of game.
  static std::optional<FiniteGame> recognise(const std::string& text, const std::string& name);

  [[nodiscard]] int players() const;
  [[nodiscard]] int strategies(int player) const;
  [[nodiscard]] double payoff(int player, std::span<const int> strategies) const;

  [[nodiscard]] const std::string& title() const;
  /// What has no name goes by its number, from 1.
  [[nodiscard]] std::string player_name(int player) const;
  [[nodiscard]] std::string strategy_name(int player, int strategy) const;

  /// For the solver.
  [[nodiscard]] const finite::Description& description() const { return *description_; }

 private:
  explicit FiniteGame(finite::Description description);

  std::shared_ptr<const finite::Description> description_;
};

struct FiniteAssessment {
  std::vector<std::vector<double>> profile;         ///< Each player's probabilities,
  std::vector<std::vector<std::string>> fractions;  ///< and the exact ones that were checked.
  std::vector<double> payoffs;
  std::vector<std::string> payoff_fractions;
  std::vector<int> deviations;  ///< Each player's best strategy against the others,
  std::vector<double> gains;    ///< and what it gains.
  double regret = 0;            ///< The greatest gain,
  double bound = 0;             ///< and the same rounded up. It is 0 only for an exact equilibrium.
  /// Whether the regret is zero, or only what rounding the probabilities explains.
  bool equilibrium = false;
  /// Whether best responses lead back to it from all sides. That takes a strict equilibrium.
  bool stable = false;
  bool continuum = false;  ///< In a list: whether it was found to be one of infinitely many.
};

/// An equilibrium, or else the profile of least regret that was examined.
struct FiniteResult : Summary, FiniteAssessment {};

struct FiniteEquilibria : Summary {
  std::vector<FiniteAssessment> equilibria;  ///< Those with fewer strategies in play come first.
  bool complete = false;                     ///< Whether it is known that there are no others.
  bool continuum = false;                    ///< Whether there are infinitely many.
  /// Whether it is known that any other lies between listed ones, player by player.
  bool corners = false;
};

// Of the options these take the seed, threads, tolerance, time limit, interrupt and progress, and
// `Strategies::pure`. One that shapes an evolutionary search is an error.

FiniteResult nash(const FiniteGame& game, const NashOptions& options = {});
FiniteEquilibria all_equilibria(const FiniteGame& game, const NashOptions& options = {});

/// Each player's probabilities must sum to within 1e-6 of 1, and are scaled to exactly that.
FiniteResult check(const FiniteGame& game, const std::vector<std::vector<double>>& profile,
                   const NashOptions& options = {});
/// The same for probabilities such as "1/3" and "0.25".
FiniteResult check_fractions(const FiniteGame& game,
                             const std::vector<std::vector<std::string>>& profile,
                             const NashOptions& options = {});

}  // namespace skerry
