#include <numeric>
#include <set>

#include "fronts.hpp"
#include "support.hpp"

namespace skerry::test {
namespace {

using std::array;
using testing::ElementsAre;

double volume_after(const Problem& problem, const OptimizeOptions& options) {
  const OptimizeResult result = optimize(problem, options);
  EXPECT_TRUE(result.feasible());
  EXPECT_LE(result.solutions.size(), 100);
  return hypervolume(front_in(result));
}

TEST(Front, HypervolumeBeatsThatOfPymoo) {
  for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::nsga2}) {
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
      const OptimizeOptions options{
          .seed = seed, .algorithm = algorithm, .stop = {.evaluations = 25'000}};
      EXPECT_GT(volume_after(zdt1(), options), 0.8697);
      EXPECT_GT(volume_after(zdt4(), options), 0.8677);
      EXPECT_GT(volume_after(dtlz2(), options), 0.7044);
    }
  }
}

TEST(Front, TheDefaultStopsByItselfOnceTheFrontIsGood) {
  EXPECT_EQ(optimize(zdt1()).stop, StopReason::converged);
  EXPECT_GT(volume_after(zdt1(200), {}), 0.87);
  EXPECT_GT(volume_after(zdt4(), {}), 0.87);
  EXPECT_GT(volume_after(dtlz2(), {}), 0.74);
}

TEST(Front, ManyObjectivesStillConverge) {
  for (const Algorithm algorithm : {Algorithm::nsga2, Algorithm::nsga3}) {
    const auto front =
        front_in(optimize(dtlz2(8), {.algorithm = algorithm, .stop = {.evaluations = 20'000}}));
    double total = 0;
    for (const auto& point : front) {
      total += std::inner_product(point.begin(), point.end(), point.begin(), 0.0);
    }
    EXPECT_LT(total / static_cast<double>(front.size()), 1.1);
  }
}

TEST(Front, SpreadsAlongSeveralCurvedEqualities) {
  const auto f = [](Point x) {
    return array{1 + x[0], 1 + x[1], x[0] * x[0] + x[1] * x[1] + x[2] * x[2] - 1,
                 x[3] - std::sin(x[0] * x[1])};
  };
  // The whole quarter circle would give 0.995.
  EXPECT_GT(volume_after({{Variable::real(-3, 3, 4)}, f, {2, 0, 2}}, {}), 0.99);
}

TEST(Front, TheKneeIsWhereTheFrontBends) {
  const auto bent = [](Point x) {
    return array{x[0], 1000 * std::max(1 - 4 * x[0], (1 - x[0]) / 4)};
  };
  EXPECT_NEAR(optimize({{Variable::real(0, 1)}, bent, {2}}).best().x[0], 0.2, 0.02);
  const auto hollow = [](Point x) { return array{x[0], std::sqrt(1 - x[0] * x[0])}; };
  EXPECT_NEAR(optimize({{Variable::real(0, 1)}, hollow, {2}}).best().x[0], std::sqrt(0.5), 0.02);
}

TEST(Front, IslandsGiveOneFrontWhateverTheThreads) {
  OptimizeOptions options{
      .threads = 1, .islands = 3, .population = 30, .stop = {.generations = 200}};
  const Front front = front_in(optimize(zdt1(5), options));
  EXPECT_EQ(front.size(), 30);
  EXPECT_GT(hypervolume(front), 0.85);
  options.threads = 2;
  EXPECT_EQ(front_in(optimize(zdt1(5), options)), front);
}

TEST(Front, SinglePrecisionIsRefusedUnderEqualities) {
  const Problem problem = Problem::parse(R"toml(minimize = ["x", "y"]
    constraints = ["x^2 + y^2 == 1"]
    variables = { x = [-1, 1], y = [-1, 1] })toml");
  EXPECT_THAT(error_of([&] { optimize(problem, {.precision = Precision::f32}); }),
              testing::HasSubstr("use double precision"));
}

class EveryFront : public testing::TestWithParam<Algorithm> {
 protected:
  OptimizeOptions options{.algorithm = GetParam(), .stop = {.evaluations = 10'000}};
};

INSTANTIATE_TEST_SUITE_P(Algorithms, EveryFront,
                         testing::Values(Algorithm::automatic, Algorithm::nsga2, Algorithm::nsga3,
                                         Algorithm::genetic, Algorithm::differential,
                                         Algorithm::lshade, Algorithm::cmaes, Algorithm::random),
                         [](const auto& info) { return std::string(name(info.param)); });

TEST_P(EveryFront, IsFeasibleOrderedAndUndominated) {
  const auto f = [](Point x) {
    EXPECT_TRUE(x[0] >= 0 && x[0] <= 1 && x[2] == 2);
    return array{x[0], x[1] > 0.9 ? NAN : x[1], 0.5 - x[0] - x[1]};
  };
  const Front front =
      front_in(optimize({{Variable::real(0, 1, 2), Variable::real(2, 2)}, f, {2, 1}}, options));
  EXPECT_GT(hypervolume(front), 1.07);
  for (std::size_t i = 1; i < front.size(); ++i) {
    EXPECT_GE(front[i][0] + front[i][1], 0.5 - 1e-15);
    EXPECT_TRUE(front[i - 1][0] < front[i][0] && front[i - 1][1] > front[i][1]);
  }
}

TEST_P(EveryFront, GivesTheLeastViolatingPointIfNothingIsFeasible) {
  options.stop = {};
  const auto f = [](Point x) { return array{x[0], -x[0], 1 + std::abs(x[0] - 0.25)}; };
  const OptimizeResult result = optimize({{Variable::real(0, 1)}, f, {2, 1}}, options);
  ASSERT_EQ(result.solutions.size(), 1);
  EXPECT_FALSE(result.feasible());
  EXPECT_NEAR(result.best().x[0], 0.25, 1e-3);
}

TEST_P(EveryFront, EndsIfEverythingIsLost) {
  options.stop = {};
  const auto f = [](Point x) { return array{x[0], std::log(-1 - x[0])}; };
  EXPECT_TRUE(optimize({{Variable::real(0, 1)}, f, {2}}, options).solutions.empty());
}

TEST_P(EveryFront, FindsEachPointOfASmallDiscreteFrontOnce) {
  const auto f = [](Point x) {
    EXPECT_EQ(std::set({x[2], x[3], x[4], x[5]}), std::set({1.0, 2.0, 3.0, 4.0}));
    const double waste = std::abs(x[1] - 2.5) + std::abs(x[2] - 3) + std::abs(x[5] - 1);
    return array{x[0] + waste, 3 - x[0] + waste};
  };
  const Problem problem(
      {Variable::integer(0, 3), Variable::choice({7, 2.5, -1}), Variable::permutation(4)}, f, {2});
  EXPECT_EQ(front_in(optimize(problem, options)), (Front{{0, 3}, {1, 2}, {2, 1}, {3, 0}}));
}

TEST_P(EveryFront, KeepsAStartThatNoSearchWouldFind) {
  const auto f = [](Point x) { return x[0] == 0.123 ? array{-1.0, -1.0} : array{x[0], 1 - x[0]}; };
  Problem problem({Variable::logarithmic(0.01, 1)}, f, {2});
  problem.starts = {{{0.123}}};
  const OptimizeResult result = optimize(problem, options);
  ASSERT_EQ(result.solutions.size(), 1);
  EXPECT_THAT(result.best().x, ElementsAre(0.123));
}

TEST_P(EveryFront, ResumesFromAnyGenerationBitForBit) {
  const Problem problem({Variable::real(-2, 2, 3)}, {2, 0, 1});
  options.population = 20;
  options.stop = {.generations = 60};
  const auto run = [&](bool breaks) {
    Optimizer optimizer(problem, options);
    while (!optimizer.ask().empty()) {
      if (breaks) {
        const std::string bytes = optimizer.save();
        optimizer = Optimizer(problem, options);
        optimizer.load(bytes);
      }
      std::vector<double> outputs;
      for (const auto& x : optimizer.ask()) {
        outputs.insert(outputs.end(), {x[0], x[1], x[0] * x[0] + x[1] * x[1] + x[2] * x[2] - 1});
      }
      optimizer.tell(outputs);
    }
    return front_in(optimizer.result());
  };
  const Front unbroken = run(false);
  EXPECT_GT(unbroken.size(), 2);
  EXPECT_EQ(run(true), unbroken);
}

}  // namespace
}  // namespace skerry::test
