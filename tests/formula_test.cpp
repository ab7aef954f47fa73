// What formulas mean.
#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "formula/graph.hpp"
#include "formulas.hpp"
#include "support.hpp"

namespace skerry::test {
namespace {

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

Game game_of(const std::string& formula) {
  return Game::parse(fmt::format(R"(
[parameters]
n = 3
half = "n/6"
v = [10, 20, 30]
w = [[1, 2], [3, 4], [5, 6]]
"α" = 7

[define]
twice = "2*x"
fourfold = "twice + twice"

[players.one]
variables = {{ x = [0, 1], y = [0, 1] }}
maximize = '''{}'''
)",
                                 formula));
}

double value_of(const std::string& formula, double x = 2, double y = 5) {
  return fitness_of(game_of(formula), 0, {0, 0}, {{x, y}}).front();
}

struct Case {
  const char* formula;
  double value;  ///< With x = 2 and y = 5.
};

void expect_values(std::initializer_list<Case> cases) {
  for (const auto& [formula, value] : cases) {
    EXPECT_THAT(value_of(formula), testing::NanSensitiveDoubleEq(value)) << formula;
  }
}

TEST(Formula, HasTheUsualPrecedence) {
  expect_values({{"1 + x*y", 11},
                 {"-x^2", -4},
                 {"x^3^2", 512},
                 {"x**-1", 0.5},
                 {"y - x - 1", 2},
                 {"y/x/x", 1.25},
                 {"2*-x", -4},
                 {"+x", 2},
                 {"(1 + x)*y", 15},
                 {"x + 1 < y", 1},
                 {"not x > y", 1},
                 {"1 or x and 0", 1},
                 {"not 0 and 0", 0},
                 {"1 < y < x", 0},
                 {"1 <= x <= 2", 1},
                 {"x != y", 1},
                 {"x == 2", 1},
                 {"x >= y", 0}});
}

TEST(Formula, ReadsNumbersNamesAndPastedSigns) {
  expect_values({{".5 + 2. + 1e1 + 25E-1", 15},
                 {"half*α", 3.5},
                 {"fourfold", 8},
                 {"pi", std::numbers::pi},
                 {"v[2] + w[3][1] + w[1, 2]", 27},
                 {"len(v)*len(w)", 9},
                 {"y − x×3 ÷ 2", 2},
                 {"x ≤\u00a0y\n\t", 1}});
}

TEST(Formula, HasTheUsualFunctions) {
  expect_values({{"abs(x - y)", 3},
                 {"sqrt(8*x)", 4},
                 {"min(y, 3, x)", 2},
                 {"max(x, y)", 5},
                 {"floor(-y/x)", -3},
                 {"ceil(y/x)", 3},
                 {"round(y/x)", 3},
                 {"round(-y/x)", -3},
                 {"round(x*0.24999999999999997)", 0},
                 {"sign(x - y)", -1},
                 {"sign(x - 2)", 0},
                 {"mod(-y, 3)", 1},
                 {"ln(y)", std::log(5)},
                 {"if(x < y, x, y)", 2},
                 {"y^x", 25},
                 {"(-x)^y", -32},
                 {"(-x)^3", -8}});
}

TEST(Formula, ReducesOverRanges) {
  expect_values({{"sum(i in 1..n, v[i]*x)", 120},
                 {"prod(i in 1..n, x + i)", 60},
                 {"min(i in 1..n, abs(v[i] - 9*x))", 2},
                 {"max(i in -2..-1, i*x)", -2},
                 {"sum(i in 1..n, x)", 6},
                 {"sum(i in 1..0, v[9]) + prod(i in 3..2, x)", 1},
                 {"sum(i in 1..n, sum(j in i + 1..n, v[j]*x))", 160},
                 {"sum(i in 1..100, sum(j in i - 1..i + 1, j*x))", 30300},
                 {"sum(i in 1..n, if(i > 1, v[i - 1], 0))", 30},
                 {"sum(i in 1..n, i > 1 and x > 0 and v[i - 1] > 15)", 1},
                 {"sum(i in 1..n, i*v[mod(i, n) + 1])", 110},
                 {"sum(n in 1..2, n) + n", 6},
                 {"v[sum(i in 1..2, i)]", 30},
                 {"sum(i in 0..1, x*v[2^i])", 60}});
}

TEST(Formula, KeepsUndefinedValuesUndefined) {
  expect_values({{"sqrt(-x)", nan},
                 {"0*log(x - 2)", nan},
                 {"min(1, sqrt(-x))", nan},
                 {"max(sqrt(-x), 1)", nan},
                 {"1/(x - 2)", inf},
                 {"if(x > 0, 1, sqrt(-x))", 1},
                 {"sqrt(-x) == sqrt(-x)", 0},
                 {"sqrt(-x) - sqrt(-x)", nan}});
}

TEST(Formula, VectorMathsIsRightOverTheWholeRange) {
  std::vector<double> values{0,     1,   0.5,  2,      3,       708, 710, 744,
                             745.2, 750, 1e22, 5e-324, 1.7e308, inf, nan};
  for (int exponent = -300; exponent <= 300; exponent += 37) {
    values.push_back(1.37 * std::pow(10, exponent));
  }
  std::vector<std::vector<double>> points;
  for (const double x : values) {
    for (const double y : values) {
      points.insert(points.end(), {{x, y}, {-x, y}, {x, -y}});
    }
  }
  for (const auto& [name, arity, evaluate] : formula::functions()) {
    const auto results = fitness_of(game_of(fmt::format("{}(x{})", name, arity == 2 ? ", y" : "")),
                                    0, {0, 0}, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double expected = evaluate(points[i][0], points[i][1]);
      const double slack = std::isfinite(expected) ? 1.2e-15 * std::abs(expected) + 2e-323 : 0;
      ASSERT_THAT(results[i], testing::NanSensitiveDoubleNear(expected, slack))
          << name << " at " << points[i][0] << ", " << points[i][1];
    }
  }
}

TEST(Formula, HasTheSlopeOfEveryFunction) {
  for (const auto& [name, arity, evaluate] : formula::functions()) {
    const Game game = game_of(fmt::format("{}(2*x{})", name, arity == 2 ? ", y" : ""));
    const double x = name == "acosh" ? 0.8 : 0.3;
    const double h = 1e-6;
    const auto slopes = slopes_of(game, 0, {0, 0}, {x, 1.5});
    EXPECT_NEAR(slopes[0], (evaluate(2 * (x + h), 1.5) - evaluate(2 * (x - h), 1.5)) / (2 * h),
                1e-7)
        << name;
    EXPECT_NEAR(slopes[1], (evaluate(2 * x, 1.5 + h) - evaluate(2 * x, 1.5 - h)) / (2 * h), 1e-7)
        << name;
  }
}

TEST(Formula, KeepsAnInfiniteSlopeToItself) {
  EXPECT_THAT(slopes_of(game_of("sqrt(x) + 3*y"), 0, {0, 0}, {0, 1}), testing::ElementsAre(inf, 3));
  EXPECT_THAT(slopes_of(game_of("sqrt(max(x, 0))"), 0, {0, 0}, {-1, 1}),
              testing::ElementsAre(0, 0));
  EXPECT_THAT(slopes_of(game_of("prod(i in 1..n, x - i)"), 0, {0, 0}, {2, 1}),
              testing::ElementsAre(-1, 0));
}

TEST(Formula, OneRivalsInfinityDoesNotSpoilItsOwnDeviation) {
  const Game game = Game::parse(R"toml(
[players.p]
count = 3
variables = { q = [0, 1] }
maximize = "sum(j in 1..3, log(q[j]))"
)toml");
  EXPECT_EQ(fitness_of(game, 1, {1, 0, 1}, {{1}}).front(), 0);
  EXPECT_EQ(fitness_of(game, 0, {1, 0, 1}, {{1}}).front(), -inf);
}

TEST(Formula, HoistsWhatDependsOnlyOnRivals) {
  const auto cost = [](int players) {
    return Game::parse(fmt::format(R"toml(
[players.p]
count = {0}
variables = {{ x = {{ bounds = [0, 1], size = 5 }} }}
maximize = "sum(k in 1..5, x[me][k]*sum(j in 1..{0}, if(j != me, x[j][k]^2, 0) + x[j][k]))"
)toml",
                                   players))
        .objective()
        .nanoseconds();
  };
  EXPECT_DOUBLE_EQ(cost(10'000), cost(10));
}

TEST(Formula, MayBeVeryLong) {
  std::string formula = "x";
  for (int term = 1; term <= 30'000; ++term) {
    formula += fmt::format(" + abs(y - {})", term);
  }
  EXPECT_EQ(value_of(formula, 1, 0), 1 + 30'000.0 * 30'001 / 2);
}

}  // namespace
}  // namespace skerry::test
