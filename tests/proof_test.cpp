#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <regex>

#include "formula/game.hpp"
#include "formulas.hpp"
#include "proof/exclusion.hpp"
#include "proof/prover.hpp"
#include "random_formula.hpp"

namespace skerry::proof {
namespace {

using Values = std::vector<double>;
using Mixtures = std::vector<Mixture>;

struct Compiled {
  explicit Compiled(const std::string& text)
      : game(Game::parse(text)),
        circuit(Circuit::compile(*game.rules().payoffs->formulas(), game.rules())),
        prover(*circuit) {}

  Verdict bound(const Values& profile, int player = 0, const Terms& terms = {}) {
    prover.set(profile);
    return prover.bound(player, terms);
  }

  Game game;
  std::unique_ptr<const Circuit> circuit;
  Prover prover;
};

std::string solo(std::string_view variables, std::string_view payoff, std::string_view more = "") {
  return fmt::format("[players.p]\nvariables = {{ {} }}\nmaximize = \"{}\"\n{}\n", variables,
                     payoff, more);
}

/// A player with x and y, against one with z.
std::string duo(std::string_view payoff, std::string_view constraint = "") {
  return solo("x = [-2, 2], y = [-2, 2]", payoff,
              constraint.empty() ? "" : fmt::format("constraints = [\"{}\"]", constraint)) +
         "[players.q]\nvariables = { z = [-2, 2] }\nmaximize = \"z\"\n";
}

Random seeded(int seed) { return {{kernel::make_key(seed, 7)}, 0}; }

/// Of x, y and z, with every operation of the language and no care for where it is defined.
std::string wild(Random& random, int depth) {
  static const std::vector<std::string> leaves{"x", "y", "x",   "y",    "z",
                                               "0", "1", "0.5", "-1.3", "2"};
  static const std::vector<std::string> functions{
      "abs",  "sign",  "floor", "ceil",  "round", "sqrt",  "cbrt",  "exp",  "expm1",
      "log",  "log1p", "log2",  "log10", "sin",   "cos",   "tan",   "asin", "acos",
      "atan", "sinh",  "cosh",  "tanh",  "asinh", "acosh", "atanh", "erf",  "erfc"};
  static const std::vector<std::string> forms{"({0} + {1})",
                                              "({0} + {1})",
                                              "({0} - {1})",
                                              "({0} - {1})",
                                              "({0}*{1})",
                                              "({0}*{1})",
                                              "({0}/{1})",
                                              "({0}^2 - {1})",
                                              "min({0}, {1})",
                                              "max({0}, {1})",
                                              "pow({0}, {1})",
                                              "atan2({0}, {1})",
                                              "hypot({0}, {1})",
                                              "mod({0}, 0.75)",
                                              "({0})^17",
                                              "({1}*{0}*log({0}))",
                                              "(-{0}*log({0}))",
                                              "({0})^-1.5",
                                              "({0})^0.3",
                                              "({0} < {1})",
                                              "if({0} >= {1}, {2}, {0})",
                                              "if({0} == {1}, {2}, {1})",
                                              "if({0} and not {1}, x, {2})",
                                              "({0} > 0 or {1} != 1)"};
  const auto any = [&](const auto& all) { return all[random.below(static_cast<int>(all.size()))]; };
  if (depth == 0 || random.chance(0.1)) {
    return any(leaves);
  }
  const std::string a = wild(random, depth - 1);
  if (random.chance(0.35)) {
    return fmt::format("{}({})", any(functions), a);
  }
  const std::string b = wild(random, depth - 1);
  const std::string c = wild(random, depth - 1);
  return fmt::format(fmt::runtime(any(forms)), a, b, c);
}

/// Often on a grid, where the edges of domains and the ties are.
double somewhere(Random& random, Interval side) {
  const double x = random.uniform(side.lo, side.hi);
  return side.nearest(random.chance(0.3) ? std::round(2 * x) / 2 : x);
}

TEST(Intervals, RoundToTheNearestDoubleOnEachSide) {
  __extension__ using Exact = __float128;  // Its products of doubles are exact.
  Random random = seeded(1);
  const auto number = [&](int spread) {
    const double digits = random.chance(0.3) ? random.below(9) - 4 : random.uniform(-1, 1);
    return std::ldexp(digits, random.below(2 * spread) - spread);
  };
  const auto is_tight = [](Interval x, Exact exact) {
    const bool near = x.is_point() || (x.lo < exact && exact < x.hi && next_up(x.lo) == x.hi);
    return x.lo <= exact && exact <= x.hi && (near || x.magnitude() < 4 * minute);
  };
  for (int i = 0; i < 100'000; ++i) {
    const auto [a, b] = std::pair(number(25), number(25));
    ASSERT_TRUE(is_tight(point(a) + point(b), Exact{a} + b)) << a << " + " << b;
    const auto [c, d] = std::pair(number(1020), number(1020));
    ASSERT_TRUE(is_tight(point(c) * point(d), Exact{c} * d)) << c << " * " << d;
    const Interval root = sqrt(point(std::abs(c)));
    ASSERT_TRUE(Exact{root.lo} * root.lo <= std::abs(c) && Exact{root.hi} * root.hi >= std::abs(c));
    if (d > 0) {
      const Interval quotient = point(c) / point(d);
      ASSERT_TRUE(Exact{quotient.lo} * d <= c && Exact{quotient.hi} * d >= c) << c << " / " << d;
    }
  }
}

TEST(Enclosures, HoldTheValuesAndBothExpansionsOfAnyFormula) {
  int expanded = 0;
  for (int seed = 0; seed < 1500; ++seed) {
    Random random = seeded(seed);
    const std::string text = wild(random, 1 + seed % 3);
    const Compiled compiled(duo(text));
    const Tape& tape = compiled.circuit->whole;
    const int root = tape.aims[0].payoff;
    Enclosure over;
    Enclosure middle;
    Enclosure at;
    for (Enclosure* enclosure : {&over, &middle, &at}) {
      enclosure->attach(tape.steps, compiled.circuit->constants, 3);
    }
    for (int boxes = 0; boxes < 8; ++boxes) {
      Sides box;
      Point centre{};
      for (int k = 0; k < 3; ++k) {
        const double lo = somewhere(random, {-2, 2});
        box[k] = {lo, std::min(2.0, lo + std::ldexp(4, -random.below(9)))};
        centre[k] = somewhere(random, box[k]);
      }
      over.over(box, Enclosure::bends);
      middle.along(over, sides_at(centre), Enclosure::slopes);
      const Shape shape = std::max(over.traits(root).shape, middle.traits(root).shape);
      for (int points = 0; points < 8; ++points) {
        Point x{};
        for (int k = 0; k < 3; ++k) {
          x[k] = somewhere(random, box[k]);
        }
        SCOPED_TRACE(fmt::format("{} at {}, {}, {}", text, x[0], x[1], x[2]));
        const double value =
            test::fitness_of(compiled.game, 0, {x[0], x[1], x[2]}, {{x[0], x[1]}}).front();
        const Range range = over[root];
        ASSERT_TRUE(range.reals.holds(value) || range.may_be(range_of(value).odd) ||
                    (!std::isfinite(value) &&
                     !std::ranges::all_of(
                         over.all(),
                         [](Range step) {
                           return step.reals.bounded();  // An overflow is a real number here.
                         })))
            << value << " is not in " << range.reals.lo << ", " << range.reals.hi;

        at.over(sides_at(x), Enclosure::values);
        Interval first = middle[root].reals;
        Interval second = first;
        for (int k = 0; k < 3 && shape != Shape::broken; ++k) {
          const Interval step = point(x[k]) - centre[k];
          first = first + over.slope(root, k) * step;
          second = second + middle.slope(root, k) * step;
          for (int j = 0; j < 3 && shape == Shape::smooth; ++j) {
            second = second + 0.5 * over.bend(root, j, k) * step * (point(x[j]) - centre[j]);
          }
        }
        ASSERT_TRUE(shape == Shape::broken || !meet(first, at[root].reals).empty());
        ASSERT_TRUE(shape != Shape::smooth || !meet(second, at[root].reals).empty());
        expanded += shape == Shape::smooth ? 1 : 0;
      }
    }
  }
  EXPECT_GT(expanded, 30'000);
}

/// The best that ascent along one variable after another reaches from `x`.
template <class F>
double ascend(Values& x, std::span<const Interval> box, Random& random, F f) {
  double best = f(x);
  for (int i = 0; i < 1500; ++i) {
    Values next = x;
    for (int moved = 0; moved <= i % 2; ++moved) {
      const int k = random.below(static_cast<int>(x.size()));
      next[k] = box[k].nearest(x[k] + std::ldexp(random.uniform(-4, 4), -random.below(10)));
    }
    if (const double value = f(next); value > best) {
      best = value;
      x = next;
    }
  }
  return best;
}

TEST(Quadratics, NeverPassTheirSummits) {
  for (int seed = 0; seed < 600; ++seed) {
    Random random = seeded(seed);
    Quadratic q(2 + seed % 5);
    Sides moves;
    const double concavity = random.uniform(0, 4);
    for (int k = 0; k < q.width; ++k) {
      moves[k] = {random.chance(0.3) ? 0 : -random.uniform(0, 9), random.uniform(0, 9)};
      q.slopes[k] = point(random.uniform(-1, 1));
      for (int j = 0; j <= k; ++j) {
        q.bend(j, k) = point(random.uniform(-1, 1) - (j == k ? concavity : 0));
      }
    }
    Values x(q.width);
    const double top = ascend(x, moves, random, [&](const Values& d) {
      double sum = 0;
      for (int k = 0; k < q.width; ++k) {
        sum += q.slopes[k].lo * d[k];
        for (int j = 0; j < q.width; ++j) {
          sum += q.bend(j, k).lo * d[j] * d[k] / 2;
        }
      }
      return sum;
    });
    ASSERT_GE(summit(q, moves, -unbounded), top - 1e-12) << seed;
  }
}

TEST(Bounds, HoldAndCloseForSeveralVariablesWithKinksAndLimits) {
  int closed = 0;
  for (int seed = 0; seed < 240; ++seed) {
    Random random = seeded(seed);
    const int size = 3 + seed % 3;
    std::vector<Values> rows;
    const auto line = [&] {
      rows.push_back({random.uniform(-1, 1)});
      std::string text = fmt::format("({}", rows.back()[0]);
      for (int k = 1; k <= size; ++k) {
        rows.back().push_back(random.chance(0.3) ? 0 : random.uniform(-1, 1));
        text += fmt::format(" + {}*x[{}]", rows.back()[k], k);
      }
      return text + ")";
    };
    std::array<std::string, 7> lines;
    std::ranges::generate(lines, line);
    const std::array weights{seed % 2 == 0 ? 0 : random.uniform(-0.5, 2), seed % 8 < 4 ? 0.0 : 1.0};
    const std::string payoff = fmt::format(
        "{0}*{1}/3 - {2}^2 - sum(k in 1..{7}, x[k]^2)/4 + {3} - {8}*abs{4} + {9}*min({5}, 0.2)",
        lines[0], lines[1], lines[2], lines[3], lines[4], lines[5], lines[6], size, weights[0],
        weights[1]);
    const double room = seed % 4 < 2 ? 99 : 0.3 + std::abs(rows[6][0]);
    SCOPED_TRACE(payoff);
    Compiled compiled(solo(fmt::format("x = {{ bounds = [-1, 1], size = {} }}", size), payoff,
                           fmt::format("constraints = [\"{} + x[1]^2 <= {}\"]", lines[6], room)));
    const auto f = [&](const Values& x) {
      const auto at = [&](int i) {
        return std::inner_product(x.begin(), x.end(), rows[i].begin() + 1, rows[i][0]);
      };
      const double value = at(0) * at(1) / 3 - at(2) * at(2) -
                           std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / 4 + at(3) -
                           weights[0] * std::abs(at(4)) + weights[1] * std::min(at(5), 0.2);
      return at(6) + x[0] * x[0] <= room + 1e-13 ? value : -unbounded;
    };
    Values x(size);
    const double now = f(x);
    const Verdict verdict = compiled.bound(x, 0, {.work = 3'000'000});
    closed += verdict.closed ? 1 : 0;
    const std::vector box(size, Interval{-1, 1});
    ASSERT_LE(ascend(x, box, random, f) - now, verdict.bound + 1e-10);
    std::copy_n(verdict.deviation.begin(), size, x.begin());
    ASSERT_NEAR(f(x) - now, verdict.gain, 1e-10);
    ASSERT_LE(ascend(x, box, random, f) - now, verdict.bound + 1e-10);
  }
  EXPECT_GE(closed, 230);
}

TEST(Bounds, AreNeverBelowADenseSearch) {
  int defined = 0;
  int closed = 0;
  for (int seed = 0; seed < 900; ++seed) {
    Random random = seeded(seed);
    const std::string text = wild(random, 2 + seed % 2) + " - 0.3*x^2 - 0.2*(y - z)^2";
    const std::string limit = seed % 3 == 0 ? "x - 0.5*y + " + wild(random, 1) : "x - 3";
    SCOPED_TRACE(fmt::format("{} where {} <= 0", text, limit));
    Compiled compiled(duo(text, limit + " <= 0"));
    const Values profile{somewhere(random, {-2, 2}), somewhere(random, {-2, 2}), 0.75};
    const Verdict verdict = compiled.bound(profile, 0, {.work = 100'000});
    std::vector<Values> tries{{profile[0], profile[1]},
                              {verdict.deviation[0], verdict.deviation[1]}};
    for (int i = 0; i < 3000; ++i) {
      const double radius = i % 2 == 0 ? 4 : std::ldexp(1, -random.below(24));
      const auto near = [&](double x) {
        return somewhere(random, meet({x - radius, x + radius}, {-2, 2}));
      };
      tries.push_back({near(verdict.deviation[0]), near(verdict.deviation[1])});
    }
    const Values payoffs = test::fitness_of(compiled.game, 0, profile, tries);
    const Values amounts = test::fitness_of(Game::parse(duo(limit)), 0, profile, tries);
    if (!std::isfinite(payoffs[0]) || verdict.boxes == 0) {
      continue;
    }
    ++defined;
    closed += verdict.closed ? 1 : 0;
    for (std::size_t i = 1; i < tries.size(); ++i) {
      const double rounding = 1e-9 * (1 + std::abs(payoffs[0]) + std::abs(payoffs[i]));
      if (amounts[i] <= 0 && std::isfinite(payoffs[i])) {
        ASSERT_LE(payoffs[i] - payoffs[0], verdict.bound + rounding)
            << fmt::format("at {}, {}", tries[i][0], tries[i][1]);
      }
    }
    ASSERT_GE(payoffs[1] - payoffs[0], verdict.gain * (1 - 1e-9) - 1e-9);
  }
  EXPECT_GT(defined, 450);
  EXPECT_GT(closed, defined * 85 / 100);
}

TEST(Bounds, HoldForSumsAndProductsOfSeparateTerms) {
  int defined = 0;
  for (int seed = 0; seed < 300; ++seed) {
    Random random = seeded(seed);
    std::string first = wild(random, 2);
    std::string second = wild(random, 2);
    first = std::regex_replace(first, std::regex(R"(\by\b)"), "x");
    second = std::regex_replace(second, std::regex(R"(\bx\b)"), "y");
    const std::string text =
        fmt::format(fmt::runtime(seed % 2 == 0 ? "sin(3*{}) - atan({}) + cos(x)"
                                               : "(2 + sin(3*{}))*abs(tanh({}) - 0.3)*2"),
                    first, second);
    SCOPED_TRACE(text);
    Compiled compiled(duo(text, "x + 2*y <= 0.5"));
    const Values profile{-0.4, 0.45, 0.75};
    const Verdict verdict = compiled.bound(profile, 0, {.work = 100'000});
    std::vector<Values> tries{{profile[0], profile[1]}};
    for (int i = 0; i < 2000; ++i) {
      const double x = random.uniform(-2, 2);
      tries.push_back({x, std::min(random.uniform(-2, 2), 0.25 - x / 2)});
    }
    const Values payoffs = test::fitness_of(compiled.game, 0, profile, tries);
    defined += verdict.boxes > 0 ? 1 : 0;
    for (const double payoff : payoffs) {
      ASSERT_FALSE(std::isfinite(payoff) && payoff - payoffs[0] > verdict.bound + 1e-9);
    }
  }
  EXPECT_GT(defined, 120);
}

TEST(Bounds, HoldForFamiliesRangesAndSubscripts) {
  for (int seed = 0; seed < 200; ++seed) {
    test::FormulaMaker maker(seed);
    const test::RandomFormula formula = maker.make(4);
    SCOPED_TRACE(formula.text);
    Compiled compiled(maker.game(formula));
    const int player = maker.random.below(maker.members);
    test::Situation now{Values(compiled.game.variables()), {player + 1}};
    std::ranges::generate(now.profile, [&] { return maker.random.uniform(-1, 1); });
    const Verdict verdict = compiled.bound(now.profile, player, {.work = 100'000});
    const double payoff = formula.value(now);
    const double rounding = 1e-10 * (1 + std::abs(payoff) + verdict.gain);
    const auto own = now.profile.begin() + compiled.game.first_variable(player);
    std::copy_n(verdict.deviation.begin(), maker.size + 1, own);
    ASSERT_NEAR(formula.value(now) - payoff, verdict.gain, rounding);
    for (int i = 0; i < 50; ++i) {
      const test::Situation before = now;
      own[maker.random.below(maker.size + 1)] = somewhere(maker.random, {-1, 1});
      ASSERT_LE(formula.value(now) - payoff, verdict.bound + rounding);
      std::ranges::copy(before.profile, now.profile.begin());
    }
  }
}

TEST(Bounds, CloseOnOptimaOfEveryKind) {
  struct Optimum {
    std::string variables;
    std::string payoff;
    std::string constraint;
    Values at;
  };
  const std::string plane = "x = [0, 10], y = [0, 10]";
  const std::string space = "x = { bounds = [0, 10], size = 6 }";
  const std::string wide = "x = { bounds = [0, 10], size = 16 }";
  const double root = std::numbers::sqrt2;
  const std::vector<Optimum> optima{
      {"x = [0, 1e9]", "x*(7 - x)", "", {3.5}},
      {"x = [0, 9]", "sqrt(x) - x/4", "", {4}},
      {"x = [-1, 9]", "log(x) - x", "", {1}},
      {"x = [0, 1]", "-x*log(x)", "", {1 / std::numbers::e}},
      {"x = [-1, 1]", "-(x - 0.25)^4", "", {0.25}},
      {"x = [0, 9]", "x*(4 - x) - if(x > 0, 4.5, 0)", "", {0}},
      {"x = [0, 9]", "floor(x) - 0.1*x^2 - x/3", "", {3}},
      {plane, "-abs(x - y - 1) - abs(x + y - 4)/3", "", {2.5, 1.5}},
      {plane, "min(x, 2*y) - (x + y)^2/9", "", {2, 1}},
      {plane, "if(x + y <= 4, x*y, -1e6)", "", {2, 2}},
      {plane, "x*y", "x + 2*y <= 8", {4, 2}},
      {plane, "x^0.3*y^0.7", "x + y <= 10", {3, 7}},
      {plane, "2*x + 3*y", "x + y <= 4 and y - x <= 1", {1.5, 2.5}},
      {plane, "x + y", "x^2 + y^2 <= 4", {root, root}},
      {plane, "-x^2 - y^2", "x*y == 4", {2, 2}},
      {space, "-sum(k in 1..6, x[k] - 1)^2 - 0.01*sum(k in 1..6, (x[k] - 1)^2)", "", Values(6, 1)},
      {space, "sum(k in 1..6, log(1 + x[k]))", "sum(k in 1..6, x[k]) == 12", Values(6, 2)},
      {space, "sum(k in 1..6, 0.5*x[k] - abs(x[k] - 3))", "", Values(6, 3)},
      {wide, "sum(k in 1..16, 9*x[k]/(x[k] + 0.7))", "sum(k in 1..16, x[k]) <= 32", Values(16, 2)},
      {wide, "sum(k in 1..16, cos(7*(x[k] - 3)) - (x[k] - 3)^2/9)", "", Values(16, 3)},
      {wide, "sum(k in 1..16, x[k]*(4 - x[k]) - if(x[k] > 0, 4.5, 0))", "", Values(16, 0)},
      {space, "0.1*prod(k in 1..6, x[k]^0.4)", "sum(k in 1..6, x[k]) <= 12", Values(6, 2)},
      {"n = { integer = [0, 1000000] }", "n*(7.2 - n)", "", {4}},
      {"n = { integer = [0, 9] }, x = [0, 9]", "n*x", "n + x <= 5.5", {3, 2.5}},
      {"c = { choice = [0.5, 1.25, 4] }", "-(c - 2.5)^2", "", {1.25}},
  };
  for (const auto& [variables, payoff, constraint, at] : optima) {
    SCOPED_TRACE(payoff);
    Compiled compiled(solo(variables, payoff,
                           constraint.empty() ? "" : "constraints = [\"" + constraint + "\"]"));
    const Verdict verdict = compiled.bound(at);
    EXPECT_TRUE(verdict.proves()) << verdict.bound;
    EXPECT_LT(verdict.bound, 1e-8);
    EXPECT_LT(verdict.boxes, 400);
  }
}

TEST(Bounds, FindASpikeThatNoSampleWould) {
  Compiled compiled(duo("-x^2 - y^2 + 4*exp(-((x - 1.2345)/1e-9)^2 - ((y - z)/1e-9)^2)"));
  const Verdict verdict = compiled.bound({0, 0, -0.7});
  EXPECT_TRUE(verdict.closed);
  EXPECT_NEAR(verdict.gain, 4 - 1.2345 * 1.2345 - 0.49, 1e-6);
  EXPECT_NEAR(verdict.deviation[0], 1.2345, 1e-12);
}

TEST(Bounds, StayOpenWhereTheWorkRunsOutOrRoundingHidesAJump) {
  const Verdict cut = Compiled(duo("sin(40*x*y) + cos(31*x + y)")).bound({0, 0, 0}, 0, {.work = 1});
  EXPECT_FALSE(cut.closed);
  EXPECT_GE(cut.bound, 0.999);
  EXPECT_FALSE(Compiled(duo("if(x + y <= 1, 1, 0)")).bound({0.1, 0.9, 0}).closed);
}

TEST(Bounds, CoverExpectedPayoffs) {
  Compiled auction(solo("x = [0, 1]", "if(x > y, 1, if(x < y, 0, 0.5)) - x") +
                   "[players.q]\nvariables = { y = [0, 1] }\nmaximize = \"-(y - x)^2\"");
  std::vector<Atom> even;
  even.reserve(50);
  for (int i = 0; i < 50; ++i) {
    even.push_back({0.02, {(i + 0.5) / 50}});
  }
  const Verdict bid = auction.prover.bound(0, Mixtures{even, even}, {.work = 10'000'000});
  EXPECT_TRUE(bid.closed);
  EXPECT_NEAR(bid.gain, 0.01, 1e-9);
  EXPECT_NEAR(bid.bound, 0.01, 1e-8);
  EXPECT_TRUE(auction.prover.bound(1, Mixtures{even, {{1, {0.5}}}}).proves());
  EXPECT_NEAR(auction.prover.bound(1, Mixtures{even, {{1, {0.6}}}}).gain, 0.01, 1e-8);
}

TEST(Circuits, GrowWithAFamilyAndNotWithItsSquare) {
  Compiled compiled(R"toml([players.firm]
count = 999
variables = { q = [0, 50] }
maximize = "q[me]*(1000 - sum(j in 1..999, q[j]))")toml");
  EXPECT_LT(compiled.circuit->whole.steps.size(), 10'000);
  Values profile(999, 1);
  EXPECT_LT(compiled.prover.prove(profile).value_or(1), 1e-20);
  profile[500] = 1.001;
  EXPECT_FALSE(compiled.prover.prove(profile));
}

TEST(Circuits, ReadParametersFromBeyondThePlayersVariables) {
  formula::GameFormulas formulas;
  formula::Graph& g = formulas.graph;
  const auto read = [&](formula::Space space, int offset) {
    return g.load(g.add_array({space, offset, 1, true}), g.constant(0));
  };
  const formula::Id x = read(formula::Space::own, 0);
  formulas.groups.push_back(
      {.payoff = g.multiply(x, g.subtract(read(formula::Space::profile, 1), x))});
  detail::Rulebook rules{};
  rules.box.add(std::array{Bounds{0, 10}});
  const auto circuit = Circuit::compile(formulas, rules);
  Prover prover(*circuit);
  EXPECT_TRUE(prover.prove(Values{3, 6}));
  EXPECT_FALSE(prover.prove(Values{3, 8}));
  prover.set_bounds(Values{0}, Values{3});
  EXPECT_TRUE(prover.prove(Values{3, 8}));
}

TEST(Exclusion, NeverRulesOutAnEquilibrium) {
  // Both want to be on a curve, and the curves cross at a point that is planted.
  int planted = 0;
  for (int seed = 0; seed < 300; ++seed) {
    Random random = seeded(seed);
    const Values at{somewhere(random, {-2, 2}), somewhere(random, {-2, 2})};
    const auto cost = [&](const char* own, double value) {
      const std::string curve = wild(random, 2);
      const double there = test::fitness_of(Game::parse(duo(curve)), 0, {0, 0, 0.75}, {at}).front();
      const std::string gap = fmt::format("3*({} - {}) + {} - {}", own, value, curve, there);
      return std::isfinite(there)
                 ? fmt::format(fmt::runtime(seed % 2 == 0 ? "({})^2" : "abs({})"), gap)
                 : fmt::format("({} - {})^2", own, value);
    };
    const std::string first = cost("x", at[0]);
    const std::string text = fmt::format(
        "[parameters]\nz = 0.75\n[players.p]\nvariables = {{ x = [-2, 2] }}\nminimize = \"{}\"\n"
        "[players.q]\nvariables = {{ y = [-2, 2] }}\nminimize = \"{}\"",
        first, cost("y", at[1]));
    SCOPED_TRACE(text);
    Compiled compiled(text);
    // Only where no rounding has crept in is the point known to be an exact equilibrium.
    if (compiled.prover.prove(at).value_or(1) == 0) {
      ++planted;
      const Profiles none;
      ASSERT_FALSE(
          leaves_only_known(*compiled.circuit, {none, [](auto) { return false; }, [] {}, 300'000}));
    }
  }
  EXPECT_GT(planted, 100);
}

TEST(Census, FindsTheEquilibriaOfABlackBoxButCannotCallThemComplete) {
  const Game game(
      Player(Bounds{-2, 2},
             [](const Variables& x) { return -std::pow(x[0] - std::pow(x[1], 3), 2); }),
      Player(Bounds{-2, 2}, [](const Variables& x) { return -std::pow(x[1] - x[0], 2); }));
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const Equilibria all = all_equilibria(game, {.seed = seed});
    ASSERT_EQ(all.equilibria.size(), 5);
    for (int i = 0; i < 5; ++i) {
      EXPECT_NEAR(all.equilibria[i].profile[0], i - 2, 1e-6);
      EXPECT_EQ(all.equilibria[i].stable, i % 2 == 0);
      EXPECT_EQ(all.equilibria[i].evidence, Evidence::searched);
    }
    EXPECT_FALSE(all.complete);
    EXPECT_FALSE(all.continuum);
  }
}

}  // namespace
}  // namespace skerry::proof
