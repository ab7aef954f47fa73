// The solver, on games that each need something particular of it.
#include "skerry/nash.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "support.hpp"

namespace skerry::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

Game duel(const std::string& first, const std::string& second,
          const std::string& bounds = "[0, 10]") {
  return Game::parse(fmt::format(R"(
[players.one]
variables = {{ x = {2} }}
maximize = "{0}"
[players.two]
variables = {{ y = {2} }}
maximize = "{1}"
)",
                                 first, second, bounds));
}

Game family(int count, const std::string& variable, const std::string& payoff) {
  return Game::parse(
      fmt::format("parameters.n = {}\n[players.p]\ncount = 'n'\nvariables.x = {}\nmaximize = '{}'",
                  count, variable, payoff));
}

void expect_solves(const Game& game, const std::vector<double>& expected, double slack = 1e-9) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const NashResult result = nash(game, {.seed = seed});
    EXPECT_TRUE(result.equilibrium) << "seed " << seed;
    EXPECT_THAT(result.profile, Pointwise(DoubleNear(slack), expected)) << "seed " << seed;
  }
}

bool passes(const Game& game, const std::vector<double>& profile) {
  return check(game, profile).equilibrium;
}

TEST(Nash, TheVerdictIgnoresUnitsAndZeroPoints) {
  for (const char* form :
       {"{}", "1e-30*({})", "1e30*({})", "1e4 + ({})", "1e5*sin(x*0 + {1}) + ({0})"}) {
    const Game game = duel(fmt::format(fmt::runtime(form), "-x*(x - y - 2)", "y"),
                           fmt::format(fmt::runtime(form), "-y*(y - x - 8)", "x"));
    expect_solves(game, {4, 6});
    EXPECT_TRUE(passes(game, {4.000001, 6})) << form;
    EXPECT_FALSE(passes(game, {4.001, 6})) << form;
  }
}

TEST(Nash, GenerousBoundsAndPenaltiesDoNotLoosenTheVerdict) {
  const Game wide = duel("-x*(x - y - 2)", "-y*(y - x - 8)", "[-1e6, 1e6]");
  expect_solves(wide, {4, 6});
  EXPECT_FALSE(passes(wide, {4.01, 6}));
  const Game cliff = duel("x - 1e12*(x > 3)", "-(y - x)^2");
  expect_solves(cliff, {3, 3});
  EXPECT_FALSE(passes(cliff, {2.999, 2.999}));
}

TEST(Nash, APenaltyThatRivalsCanTriggerExcusesNoGain) {
  for (const char* penalty : {"1e9*(x + y < 10)", "1e9*max(0, 10 - x - y)"}) {
    const Game game =
        duel(fmt::format("-x - {}", penalty), fmt::format("-y - {}", penalty), "[0, 16]");
    EXPECT_FALSE(passes(game, {8, 8})) << penalty;
    EXPECT_FALSE(passes(game, {5.001, 5.001})) << penalty;
    EXPECT_TRUE(passes(game, {3, 7})) << penalty;
  }
}

TEST(Nash, ABudgetWrittenAsAPenaltyExcusesNoGain) {
  const Game game = family(1, "{ bounds = [0, 10], size = 2 }",
                           "x[1][1] + 2*x[1][2] - 1e12*(x[1][1] + x[1][2] - 10)^2");
  EXPECT_FALSE(passes(game, {5, 5}));
  expect_solves(game, {0, 10});
}

TEST(Nash, BoundsThatStandForInfinityChangeNothing) {
  for (const char* bounds : {"[0, 1e12]", "[0, 1e20]", "[-1e30, 1e30]", "[0, 1e100]"}) {
    const Game game = duel("-x*(x - y - 2)", "-y*(y - x - 8)", bounds);
    EXPECT_FALSE(passes(game, {0, 0})) << bounds;
    expect_solves(game, {4, 6}, 1e-6);
  }
}

TEST(Nash, FindsADeviationThatTakesEveryVariableAtOnce) {
  const Game entry = family(
      2, "{ bounds = [0, 100], size = 8 }",
      "sum(m in 1..8, x[me][m]*(100 - x[1][m] - x[2][m])) - 9000*(sum(m in 1..8, x[me][m]) > 0)");
  EXPECT_FALSE(passes(entry, std::vector(16, 100.0 / 3)));
}

TEST(Nash, StaysJustPastAnEdgeThatPaysOnlyBeyondIt) {
  expect_solves(family(1, "{ bounds = [0, 1], size = 6 }",
                       "10*(min(k in 1..6, x[1][k]) > 0.9) - sum(k in 1..6, x[1][k]^2)"),
                std::vector(6, 0.9));
}

TEST(Nash, FollowsAKinkOrACliffThatNoAxisDoes) {
  for (const char* penalty :
       {"1e6*abs({})", "10*max(0, {})", "1e9*({} > 0)", "1e3*({0} > 0)*(1 + {0})", "1e8*({})^2"}) {
    const std::string excess = "sum(k in 1..6, x[1][k]) - 99";
    const Game game = family(
        1, "{ bounds = [0, 100], size = 6 }",
        "sum(k in 1..6, k*log(1 + x[1][k])) - " + fmt::format(fmt::runtime(penalty), excess));
    EXPECT_FALSE(passes(game, {4.1, 8.9, 14, 19, 24, 29})) << penalty;
    expect_solves(game, {4, 9, 14, 19, 24, 29}, 1e-2);
  }
}

TEST(Nash, APenaltyOnEitherSideExcusesNoGain) {
  for (const char* payoff :
       {"x/2 - 1e9*max(0, x - y - 10) - 1e9*max(0, y - x)",
        "if(x == 50, 0, 20 - 1e9*abs(x - y - 5))", "max(1 - 1e9*abs(x - y), 2 - abs(x - 5))"}) {
    EXPECT_FALSE(passes(duel(payoff, "-(y - 50)^2", "[0, 100]"), {50, 50})) << payoff;
  }
}

TEST(Nash, ManyFirmsUndercutEachOtherDownToCost) {
  const Game game = family(
      20, "[0, 10]",
      "(x[me] - 1/3)*(10 - x[me])*(x[me] == min(j in 1..n, x[j]))/sum(j in 1..n, x[j] == x[me])");
  const NashResult result = nash(game);
  EXPECT_TRUE(result.equilibrium);
  EXPECT_NEAR(*std::ranges::min_element(result.profile), 1.0 / 3, 1e-9);
  EXPECT_TRUE(passes(game, std::vector(20, 0.3333333334)));
  EXPECT_FALSE(passes(game, std::vector(20, 0.3334)));
}

TEST(Nash, TrueEquilibriaPassAsPeopleTypeThem) {
  EXPECT_TRUE(passes(duel("-(x^2 - 2)^2", "-(y - x/3)^2", "[-2, 2]"), {1.414214, 0.471405}));
  EXPECT_TRUE(passes(duel("-abs(x - 0.1*y + 0.3)", "-(y - 3)^2", "[-5, 5]"), {0, 3}));
  EXPECT_TRUE(passes(duel("-(x - 3*y + 1)^2", "-(y - 1/3)^2", "[-1, 1]"), {0, 0.3333333}));
  EXPECT_TRUE(passes(duel("x*(3*y - 1)", "y*(2 - 3*x)", "[0, 1]"), {0.6666666667, 0.3333333333}));
}

TEST(Nash, RoundingInsideAPayoffIsNoGain) {
  expect_solves(duel("2*x + 1 - (x + 1)^2", "cos(y - x) - 1", "[-3, 2]"), {0, 0}, 1e-7);
}

TEST(Nash, ALocalEquilibriumDoesNotCount) {
  const Game game = duel("exp(-(x - 2)^2) + 1.01*exp(-((x - 7.1234)/0.001)^2)", "-(y - x)^2");
  EXPECT_FALSE(passes(game, {2, 2}));
  expect_solves(game, {7.1234, 7.1234}, 1e-6);
}

TEST(Nash, FindsADeviationThatOnlyATiePays) {
  EXPECT_FALSE(passes(duel("if(x == y, 1, 0) - x/100", "-(y - 3.21)^2"), {0, 3.21}));
}

TEST(Nash, FindsADeviationAlongANarrowValley) {
  const Game game = family(2, "{ bounds = [-2, 2], size = 20 }",
                           "-1e6*sum(k in 2..20, (x[me][k] - x[me][k - 1])^2) - (x[me][1] - 1)^2");
  EXPECT_FALSE(passes(game, std::vector(40, 0.9)));
  expect_solves(game, std::vector(40, 1.0));
}

TEST(Nash, UndefinedAndInfinitePayoffsLose) {
  const Game game = duel("log(x - 6) - x*y/4", "if(y < 1, 1/0, sqrt(4 - y) + y*0.5/sqrt(2))");
  expect_solves(game, {8, 2}, 1e-7);
  const NashResult undefined = check(game, std::vector{1.0, 2.0});
  EXPECT_FALSE(undefined.equilibrium);
  EXPECT_TRUE(std::isnan(undefined.payoffs[0]));
  EXPECT_FALSE(nash(duel("sqrt(-1 - x)", "-y")).equilibrium);
}

TEST(Nash, SolvesGamesWithJumpsAwayFromTheCentre) {
  const auto stall = [](const char* a, const char* b) {
    return fmt::format(
        "if({0} < {1}, (({0} + {1})/2)^2, if({0} > {1}, 1 - (({0} + {1})/2)^2, 0.5))", a, b);
  };
  expect_solves(duel(stall("x", "y"), stall("y", "x"), "[0, 1]"), {std::sqrt(0.5), std::sqrt(0.5)},
                1e-8);
  expect_solves(duel("(x - 3)*(10 - x)*if(x < y, 1, if(x == y, 0.5, 0))",
                     "(y - 3)*(10 - y)*if(y < x, 1, if(x == y, 0.5, 0))"),
                {3, 3}, 1e-8);
  expect_solves(duel("sign(abs(y - 3.7) - abs(x - 3.7))", "sign(abs(x - 3.7) - abs(y - 3.7))"),
                {3.7, 3.7});
}

TEST(Nash, FindsARepellingEquilibrium) {
  expect_solves(duel("(x - 1.3)*(y - 7.9)", "-(x - 1.3)*(y - 7.9)"), {1.3, 7.9});
  expect_solves(duel("-(x - 20*(y - 2) - 3)^2", "-(y + 20*(x - 3) - 2)^2"), {3, 2});
}

TEST(Nash, PricesMostOfManyFirmsOut) {
  std::vector<double> expected(300);
  for (int firm = 1; firm <= 13; ++firm) {
    expected[firm - 1] = (100 + 13 * 14 / 2.0) / 14 - firm;
  }
  expect_solves(family(300, "[0, 100]", "x[me]*(100 - sum(j in 1..n, x[j]) - me)"), expected);
}

TEST(Nash, SolvesManyFirmsOnKinks) {
  // The cheaper half stop at the kink. For the rest, output is the price less 10.
  std::vector<double> expected(40, (100 - 20 * 3 - 10) / 21.0);
  std::fill_n(expected.begin(), 20, 3);
  expect_solves(
      family(40, "[0, 50]",
             "x[me]*(100 - sum(j in 1..n, x[j]) - if(me <= 20, 2, 10)) - 30*max(0, x[me] - 3)"),
      expected, 1e-5);
}

TEST(Nash, TakesFixedVariablesFlatPayoffsAndOnePlayer) {
  expect_solves(duel("x*y", "-y", "[2, 2]"), {2, 2});
  EXPECT_TRUE(nash(duel("0", "0")).equilibrium);
  expect_solves(family(1, "[0, 4]", "sqrt(x[me]) - x[me]"), {0.25});
}

TEST(Nash, ALargeVariableLoosensNoCheckOnAnother) {
  const Game game = duel("x*(1 - 2*x)", "y", "[0, 1e9]");
  EXPECT_FALSE(passes(game, {0, 1e9}));
  expect_solves(game, {0.25, 1e9});
}

TEST(Nash, TheLastDoubleBeforeAPoleIsNoEquilibrium) {
  EXPECT_FALSE(passes(duel("1/x", "y"), {2e-234, 10}));
  EXPECT_FALSE(passes(duel("-log(x)", "y"), {5e-324, 10}));
  EXPECT_FALSE(passes(duel("1/(1 - x)", "y"), {std::nextafter(1, 0), 10}));
  EXPECT_FALSE(passes(duel("1/(x*x - 2)^2", "y"), {std::sqrt(2), 10}));
}

TEST(Nash, APenaltyOnBothSidesHidesNoGain) {
  const Game game = duel("if(x == 2, 0, if(abs(x - 7) < 1, 1, -1e30))", "-y");
  EXPECT_FALSE(passes(game, {2, 0}));
}

TEST(Nash, SaysWhenThereIsNoPureEquilibrium) {
  const NashResult result =
      nash(duel("(x - y)^2", "-(x - y)^2", "[-1, 1]"), {.strategies = Strategies::pure});
  EXPECT_FALSE(result.equilibrium);
  EXPECT_EQ(result.stop, StopReason::exhausted);
  EXPECT_NE(result.evidence, Evidence::unchecked);
  EXPECT_THAT(result.regret, DoubleNear(0.55, 0.051));
}

TEST(Nash, NeverCallsAnUncheckedProfileAnEquilibrium) {
  // Lambdas, as a proof would need few evaluations.
  const Game game(Player({0, 10}, [](Variables t) { return -t[0] * (t[0] - t[1] - 2); }),
                  Player({0, 10}, [](Variables t) { return -t[1] * (t[1] - t[0] - 8); }));
  const NashResult poor = nash(game, {.stop = {.evaluations = 100'000}});
  EXPECT_EQ(poor.stop, StopReason::evaluations);
  EXPECT_LE(poor.evaluations, 100'000U);
  EXPECT_THAT(poor.profile, Pointwise(DoubleNear(1e-7), {4, 6}));
  EXPECT_FALSE(poor.equilibrium);

  const std::atomic<bool> interrupt = true;
  for (const auto method : {Method::automatic, Method::coevolution}) {
    const NashResult cut = nash(game, {.method = method, .stop = {.interrupt = &interrupt}});
    EXPECT_EQ(cut.stop, StopReason::interrupted);
    EXPECT_FALSE(cut.equilibrium);
    EXPECT_EQ(cut.profile.size(), 2U);
  }
}

TEST(Nash, PlainCoevolutionSolvesTheTariffGameButNotABilinearOne) {
  const NashOptions plain{.method = Method::coevolution};
  const NashResult result = nash(duel("-x*(x - y - 2)", "-y*(y - x - 8)"), plain);
  EXPECT_TRUE(result.equilibrium);
  EXPECT_THAT(result.profile, Pointwise(DoubleNear(1e-5), {4, 6}));
  EXPECT_FALSE(nash(duel("(x - 3)*(y - 4)", "-(x - 3)*(y - 4)"), plain).equilibrium);
}

TEST(Nash, PolishesASinglePrecisionSearchInDouble) {
  const NashResult result =
      nash(duel("-x*(x - y - 2)", "-y*(y - x - 8)"), {.precision = Precision::f32});
  EXPECT_TRUE(result.equilibrium);
  EXPECT_THAT(result.profile, Pointwise(DoubleNear(1e-12), {4, 6}));
}

TEST(Nash, GivesTheSameBitsOnAnyNumberOfThreads) {
  const Game rippled = family(
      12, "{ bounds = [-5, 5], size = 3 }",
      "sum(k in 1..3, cos(6*x[me][k]) - (x[me][k] - sin(me*k) - sum(j in 1..n, x[j][k])/30)^2)");
  for (const Game& game : {rippled, duel("(x - y)^2", "-(x - y)^2")}) {
    for (const auto method : {Method::automatic, Method::coevolution}) {
      const NashResult one =
          nash(game, {.seed = 7, .threads = 1, .method = method, .stop = {.generations = 100}});
      for (const int threads : {2, 16}) {
        const NashResult many = nash(
            game, {.seed = 7, .threads = threads, .method = method, .stop = {.generations = 100}});
        EXPECT_EQ(many.profile, one.profile);
        EXPECT_EQ(many.gains, one.gains);
        EXPECT_EQ(many.evaluations, one.evaluations);
      }
    }
  }
}

TEST(Nash, RefusesAProfileOutsideTheGame) {
  const Game game = duel("x", "y");
  EXPECT_THAT(error_of([&] { passes(game, {1}); }), testing::HasSubstr("has 1 values"));
  EXPECT_THAT(error_of([&] { passes(game, {1, 11}); }), testing::HasSubstr("y is 11"));
}

}  // namespace
}  // namespace skerry::test
