// Games of lambdas with constraints, whole numbers, mixtures and noise.
#include <algorithm>
#include <atomic>
#include <cmath>

#include "skerry/nash.hpp"
#include "support.hpp"

namespace skerry::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr auto profit = [](Variables q) { return q.own() * (90 - 10 * q.me() - q[0] - q[1]); };

double cournot_regret(const std::vector<double>& q) {
  return std::max(std::pow((90 - q[1]) / 2 - q[0], 2), std::pow((80 - q[0]) / 2 - q[1], 2));
}

Game noisy_cournot() {
  return Game(Player(
      {0, 100},
      [](Variables q, Random& random) { return profit(q) + q.own() * random.uniform(-20, 20); },
      2));
}

TEST(BlackBox, SharesAConstraintAtOnePrice) {
  Game game(Player({0, 100}, profit, 2));
  const Game unbound = game;
  game.constrain(1, {[](Variables q) { return q.own() - 50; }});
  game.share({[](Variables q) { return q[0] + q[1] - 30; }});
  const NashResult result = nash(game);
  ASSERT_TRUE(result.equilibrium);
  EXPECT_EQ(result.evidence, Evidence::searched);
  EXPECT_EQ(result.variational, true);
  EXPECT_THAT(result.profile, ElementsAre(DoubleNear(20, 1e-7), DoubleNear(10, 1e-7)));
  ASSERT_EQ(result.prices.size(), 2);
  EXPECT_EQ(result.prices[0].constraint, 1);
  EXPECT_NEAR(result.prices[0].parts[0], 40, 1e-5);
  EXPECT_EQ(result.prices[1].player, 1);
  EXPECT_LT(cournot_regret(nash(unbound).profile), 1e-12);
}

TEST(BlackBox, MeetsAnEquality) {
  Game game(
      Player({{0, 10}, {0, 10}}, [](Variables x) { return x.own(0) * x.own(1) * x.own(1); }, 2));
  game.constrain(0, {[](Variables x) { return x.own(0) + x.own(1) - 3; }, true}, 2);
  const NashResult result = nash(game);
  EXPECT_TRUE(result.equilibrium);
  EXPECT_THAT(result.profile, testing::Pointwise(DoubleNear(1e-6), {1.0, 2.0, 1.0, 2.0}));
}

TEST(BlackBox, SeesOnlyValuesInItsDomains) {
  std::atomic<bool> strayed = false;
  const auto watched = [&](Variables q) {
    if (q[0] != std::floor(q[0]) || (q[1] != 7 && q[1] != 22.5) || q[2] < 0 || q[2] > 1) {
      strayed = true;
    }
    return profit(q) - q[2];
  };
  const NashResult result =
      nash(Game(Player({Variable::integer(0, 1e6)}, watched),
                Player({Variable::choice({22.5, 7}), Variable::real(0, 1)}, watched)));
  EXPECT_THAT(result.profile, ElementsAre(34, 22.5, 0));
  EXPECT_FALSE(strayed);
}

TEST(BlackBox, Mixes) {
  const auto payoff = [](Variables v) {
    return (v.me() == 0 ? 1 : -1) *
           (5 * v[0] * v[1] - 2 * v[0] * v[0] - 2 * v[0] * v[1] * v[1] - v[1]);
  };
  const Game game(Player({-1, 1}, payoff, 2));
  const NashResult result = nash(game, {.strategies = Strategies::mixed});
  ASSERT_TRUE(result.equilibrium);
  ASSERT_EQ(result.mixtures.at(0).size(), 1);
  ASSERT_EQ(result.mixtures.at(1).size(), 2);
  EXPECT_NEAR(result.mixtures[0][0].strategy[0], 0.2, 1e-8);
  EXPECT_NEAR(result.mixtures[1][1].probability, 0.78, 1e-8);
  EXPECT_TRUE(check_mixed(game, result.mixtures).equilibrium);
}

TEST(BlackBox, ListsEquilibriaButNeverClaimsThemAll) {
  const Equilibria all =
      all_equilibria(Game(Player({-1, 2}, [](Variables x) { return x[0] * x[1]; }, 2)));
  EXPECT_EQ(all.equilibria.size(), 3);
  EXPECT_FALSE(all.complete);
}

TEST(BlackBox, CommonRandomNumbersCancelNoiseThatNoChoiceAffects) {
  const Game game(Player(
      {0, 100}, [](Variables q, Random& random) { return profit(q) + 1e3 * random.normal(); }, 2));
  const NashResult result = nash(game, {.samples = 4});
  ASSERT_TRUE(result.equilibrium);
  EXPECT_LT(cournot_regret(result.profile), 1e-9);
  EXPECT_LT(result.interval.value_or(Bounds{1, 1}).upper, 1e-6);
}

TEST(BlackBox, IntervalsCoverTheTrueRegret) {
  constexpr int trials = 40;
  const Game game = noisy_cournot();
  int covered = 0;
  for (std::uint64_t seed = 0; seed < trials; ++seed) {
    const std::vector<double> profile{30 + 0.2 * static_cast<double>(seed), 24};
    const auto [lower, upper] =
        check(game, profile, {.seed = seed, .samples = 32}).interval.value_or(Bounds{});
    covered += lower <= cournot_regret(profile) && cournot_regret(profile) <= upper ? 1 : 0;
    EXPECT_LT(upper - lower, 60);
  }
  EXPECT_GE(covered, trials * 9 / 10);
}

TEST(BlackBox, SolvesANoisyGameAndRejectsAFarProfile) {
  const Game game = noisy_cournot();
  const NashResult result = nash(game);
  ASSERT_TRUE(result.equilibrium);
  EXPECT_LE(cournot_regret(result.profile), result.interval.value_or(Bounds{}).upper);
  EXPECT_LT(cournot_regret(result.profile), 0.5);
  EXPECT_EQ(result.profile, nash(game, {.threads = 1}).profile);
  EXPECT_FALSE(check(game, std::vector{30.0, 23.0}).equilibrium);
}

TEST(BlackBox, ACostlyGameTakesFewCalls) {
  Game game(Player({0, 100}, profit, 2));
  game.set_costly(true);
  const NashResult result = nash(game);
  EXPECT_TRUE(result.equilibrium);
  EXPECT_LT(result.evaluations, 2500);
}

TEST(BlackBox, RefusesWhatItCannotUse) {
  Game game(Player({0, 100}, profit, 2));
  EXPECT_THAT(error_of([&] { game.constrain(2, {profit}); }), HasSubstr("from 0 to 1"));
  EXPECT_THAT(error_of([&] { game.share({}); }), HasSubstr("no function"));
  EXPECT_THAT(error_of([&] { nash(game, {.samples = 10}); }), HasSubstr("noisy"));
  EXPECT_THAT(error_of([] { Game(Player({Variable::permutation(3)}, profit)); }),
              HasSubstr("integers or choices"));
}

}  // namespace
}  // namespace skerry::test
