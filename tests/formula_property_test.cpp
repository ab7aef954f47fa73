// Splitting, hoisting, fusing and differentiating leave a formula's meaning as it was.
#include "formulas.hpp"
#include "random_formula.hpp"
#include "support.hpp"

namespace skerry::test {
namespace {

/// A random payoff, profile and player.
struct Trial {
  explicit Trial(int seed)
      : maker(seed),
        payoff(maker.make()),
        game(Game::parse(maker.game(payoff))),
        player(maker.random.below(maker.members)),
        profile(draw(game.variables())) {}

  std::vector<double> draw(int count) {
    std::vector<double> values(count);
    std::ranges::generate(values, [&] { return maker.random.uniform(-1, 1); });
    return values;
  }

  [[nodiscard]] double expected(const std::vector<double>& own) const {
    Situation situation{profile, {player + 1}};
    std::ranges::copy(own, situation.profile.begin() + game.first_variable(player));
    return payoff.value(situation);
  }

  FormulaMaker maker;
  RandomFormula payoff;
  Game game;
  int player;
  std::vector<double> profile;
};

constexpr int trials = 1500;

TEST(FormulaProperty, AgreesWithAPlainEvaluator) {
  for (int seed = 0; seed < trials; ++seed) {
    Trial trial(seed);
    std::vector<std::vector<double>> candidates(1 + trial.maker.random.below(80));
    std::ranges::generate(candidates, [&] { return trial.draw(trial.maker.size + 1); });
    const auto fitness = fitness_of(trial.game, trial.player, trial.profile, candidates);
    for (const std::size_t i : {std::size_t{0}, candidates.size() / 2, candidates.size() - 1}) {
      const double expected = trial.expected(candidates[i]);
      ASSERT_NEAR(fitness[i], expected, 1e-9 * (1 + std::abs(expected)))
          << trial.maker.game(trial.payoff);
    }
  }
}

TEST(FormulaProperty, SlopesAgreeWithDifferences) {
  for (int seed = trials; seed < 2 * trials; ++seed) {
    Trial trial(seed);
    const std::vector<double> own = trial.draw(trial.maker.size + 1);
    const auto slopes = slopes_of(trial.game, trial.player, trial.profile, own);
    for (std::size_t k = 0; k < own.size(); ++k) {
      constexpr double step = 1e-7;
      std::vector<double> up = own;
      std::vector<double> down = own;
      up[k] += step;
      down[k] -= step;
      const double expected = (trial.expected(up) - trial.expected(down)) / (2 * step);
      ASSERT_NEAR(slopes[k], expected,
                  1e-4 * (1 + std::abs(expected)) + 1e-7 * std::abs(trial.expected(up)))
          << "variable " << k << trial.maker.game(trial.payoff);
    }
  }
}

}  // namespace
}  // namespace skerry::test
