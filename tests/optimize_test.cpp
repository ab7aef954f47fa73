// One suite that every algorithm passes on every back end. nvcc compiles it too, so the lambdas
// stand in functions of their own.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <filesystem>
#include <limits>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

#include "skerry/skerry.hpp"
#include "support.hpp"

namespace skerry::test {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// The same problem as formulas and as a lambda.
struct Twins {
  std::string text;
  Problem lambda;
};

Twins half_undefined() {
  return {"minimize = '(x - 0.5)^2 + 0*sqrt(x)'\nvariables.x = [-1, 1]",
          {{Variable::real(-1, 1)}, [] __host__ __device__(Point x) {
             return (x[0] - 0.5) * (x[0] - 0.5) + 0 * std::sqrt(x[0]);
           }}};
}

Twins one_fixed() {
  return {"minimize = 'x + (y - 0.25)^2'\nvariables = { x = [2, 2], y = [-1, 1] }",
          {{Variable::real(2, 2), Variable::real(-1, 1)},
           [] __host__ __device__(Point x) { return x[0] + (x[1] - 0.25) * (x[1] - 0.25); }}};
}

Twins all_fixed() {
  return {"minimize = 'x + n'\nvariables = { x = [2, 2], n = { integer = [3, 3] } }",
          {{Variable::real(2, 2), Variable::integer(3, 3)},
           [] __host__ __device__(Point x) { return x[0] + x[1]; }}};
}

/// Any point outside the bounds would win.
Twins corner() {
  return {
      "minimize = 'if(min(x, y) < 0 or max(x, y) > 1, -9, x + 2*y)'\n"
      "constraints = ['x + y >= 0.5']\nvariables = { x = [0, 1], y = [0, 1] }",
      {{Variable::real(0, 1, 2)},
       [] __host__ __device__(Point x) {
         const bool outside = x[0] < 0 || x[1] < 0 || x[0] > 1 || x[1] > 1;
         return std::array{outside ? -9 : x[0] + 2 * x[1], 0.5 - (x[0] + x[1])};
       },
       {.inequalities = 1}}};
}

Twins narrow() {
  return {"minimize = '(x - 10)^2'\nvariables.x = [9.9, 10.1]",
          {{Variable::real(9.9, 10.1)},
           [] __host__ __device__(Point x) { return (x[0] - 10) * (x[0] - 10); }}};
}

/// Any fraction would win.
Twins whole() {
  return {"minimize = 'if(n == floor(n), (n - 2.4)^2, -9)'\nvariables.n = { integer = [-7, 9] }",
          {{Variable::integer(-7, 9)}, [] __host__ __device__(Point x) {
             return x[0] == std::floor(x[0]) ? (x[0] - 2.4) * (x[0] - 2.4) : -9;
           }}};
}

Twins impossible() {
  return {"minimize = 'x'\nconstraints = ['1 + (x - 0.5)^2 <= 0']\nvariables.x = [-1, 1]",
          {{Variable::real(-1, 1)},
           [] __host__ __device__(Point x) {
             return std::array{x[0], 1 + (x[0] - 0.5) * (x[0] - 0.5)};
           },
           {.inequalities = 1}}};
}

Twins circle() {
  return {
      "minimize = 'x + y'\nconstraints = ['x^2 + y^2 == 2']\nvariables = { x = [-3, 3], y = [-3, "
      "3] }",
      {{Variable::real(-3, 3, 2)},
       [] __host__ __device__(Point x) {
         return std::array{x[0] + x[1], x[0] * x[0] + x[1] * x[1] - 2};
       },
       {.equalities = 1}}};
}

Twins mixed() {
  return {
      "minimize = 'abs(log10(rate) + 3)/9 + abs(n - 4) + abs(gauge - 0.8) + sum(i in 1..4, "
      "abs(p[i] - 5 + i))'\n"
      "[variables]\nrate = { bounds = [1e-8, 10], log = true }\nn = { integer = [1, 6] }\n"
      "gauge = { choice = [2, 0.8, 1.25] }\np = { permutation = 4 }",
      {{Variable::logarithmic(1e-8, 10), Variable::integer(1, 6), Variable::choice({2, 0.8, 1.25}),
        Variable::permutation(4)},
       [] __host__ __device__(Point x) {
         double sum =
             std::abs(std::log10(x[0]) + 3) / 9 + std::abs(x[1] - 4) + std::abs(x[2] - 0.8);
         for (int i = 0; i < 4; ++i) {
           sum += std::abs(x[3 + i] - 4 + i);
         }
         return sum;
       }}};
}

Twins valley() {
  return {
      "minimize = 'sum(i in 1..4, 100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2)'\n"
      "variables.x = { bounds = [-2, 2], size = 5 }",
      {{Variable::real(-2, 2, 5)}, [] __host__ __device__(Point x) {
         double sum = 0;
         for (int i = 0; i < 4; ++i) {
           sum +=
               100 * (x[i + 1] - x[i] * x[i]) * (x[i + 1] - x[i] * x[i]) + (1 - x[i]) * (1 - x[i]);
         }
         return sum;
       }}};
}

Twins fenced_front() {
  return {
      "minimize = ['x', 'y']\nconstraints = ['x + y >= 1']\nvariables = { x = [0, 1], y = [0, 1] }",
      {{Variable::real(0, 1, 2)},
       [] __host__ __device__(Point x) { return std::array{x[0], x[1], 1 - (x[0] + x[1])}; },
       {.objectives = 2, .inequalities = 1}}};
}

enum class Way : unsigned char { lambda, formulas, costly, gpu_lambda, gpu_formulas };

class EveryAlgorithm : public ::testing::TestWithParam<std::tuple<Algorithm, Way>> {
 protected:
  void SetUp() override {
    if (way >= Way::gpu_lambda && !detail::has_gpu()) {
      GTEST_SKIP() << "needs a GPU";
    }
    std::filesystem::remove(checkpoint);
  }
  void TearDown() override { std::filesystem::remove(checkpoint); }

  [[nodiscard]] Problem problem(Twins twins) const {
    if (way == Way::formulas || way == Way::gpu_formulas) {
      return Problem::parse(twins.text);
    }
    twins.lambda.costly = way == Way::costly;
    return std::move(twins.lambda);
  }

  [[nodiscard]] OptimizeResult solve(Twins twins) const {
    return optimize(problem(std::move(twins)), options);
  }

  Algorithm algorithm = std::get<0>(GetParam());
  Way way = std::get<1>(GetParam());
  OptimizeOptions options{.device = way >= Way::gpu_lambda ? Device::cuda : Device::cpu,
                          .algorithm = algorithm,
                          .stop = {.evaluations = way == Way::costly ? 1500 : 40'000}};
  double near = algorithm == Algorithm::random || way == Way::costly ? 1e-2 : 1e-3;
  std::filesystem::path checkpoint =
      ::testing::TempDir() + "skerry-" + std::to_string(getpid()) + ".checkpoint";
};

void expect_same(const OptimizeResult& a, const OptimizeResult& b) {
  EXPECT_EQ(a.evaluations, b.evaluations);
  EXPECT_EQ(a.generations, b.generations);
  ASSERT_EQ(a.solutions.size(), b.solutions.size());
  for (std::size_t i = 0; i < a.solutions.size(); ++i) {
    EXPECT_EQ(a.solutions[i].x, b.solutions[i].x);
    EXPECT_EQ(a.solutions[i].objectives, b.solutions[i].objectives);
  }
}

TEST_P(EveryAlgorithm, RanksNanLast) {
  EXPECT_THAT(solve(half_undefined()).best().x, ElementsAre(DoubleNear(0.5, near)));
}

TEST_P(EveryAlgorithm, LeavesFixedVariablesAlone) {
  EXPECT_THAT(solve(one_fixed()).best().x, ElementsAre(2, DoubleNear(0.25, near)));
  EXPECT_THAT(solve(all_fixed()).best().x, ElementsAre(2, 3));
}

TEST_P(EveryAlgorithm, FindsACornerWithoutLeavingTheBounds) {
  const OptimizeResult result = solve(corner());
  EXPECT_TRUE(result.feasible());
  EXPECT_THAT(result.best().x, ElementsAre(DoubleNear(0.5, 1e-6), DoubleNear(0, 1e-6)));
  EXPECT_LE(result.evaluations, options.stop.evaluations);
}

TEST_P(EveryAlgorithm, TakesOneVariableAndStopsByItself) {
  options.stop = {};
  EXPECT_THAT(solve(narrow()).best().x, ElementsAre(DoubleNear(10, near)));
}

TEST_P(EveryAlgorithm, ShowsTheObjectiveOnlyWholeNumbers) {
  const OptimizeResult result = solve(whole());
  EXPECT_THAT(result.best().x, ElementsAre(2));
  if (way == Way::costly) {
    EXPECT_LE(result.evaluations, 17);
  }
}

TEST_P(EveryAlgorithm, MixesKindsOfVariable) {
  const OptimizeResult result = solve(mixed());
  const std::vector<double>& x = result.best().x;
  EXPECT_THAT(std::vector(x.begin() + 3, x.end()), ::testing::UnorderedElementsAre(1, 2, 3, 4));
  if (way != Way::costly) {
    EXPECT_THAT(x, ElementsAre(DoubleNear(1e-3, 20 * near * 1e-2), 4, 0.8, 4, 3, 2, 1));
  }
}

TEST_P(EveryAlgorithm, GivesTheLeastViolatingPointIfNoneIsFeasible) {
  const OptimizeResult result = solve(impossible());
  EXPECT_FALSE(result.feasible());
  EXPECT_THAT(result.best().x, ElementsAre(DoubleNear(0.5, near)));
  EXPECT_NEAR(result.best().violation, 1, near);
}

TEST_P(EveryAlgorithm, MeetsAnEquality) {
  const OptimizeResult result = solve(circle());
  EXPECT_TRUE(result.feasible());
  EXPECT_THAT(result.best().x, ElementsAre(DoubleNear(-1, 1e-3), DoubleNear(-1, 1e-3)));
}

TEST_P(EveryAlgorithm, TakesConstraintsWithSeveralObjectives) {
  const OptimizeResult result = solve(fenced_front());
  EXPECT_GE(result.solutions.size(), 10);
  for (const Solution& solution : result.solutions) {
    EXPECT_EQ(solution.violation, 0);
    EXPECT_LT(solution.x[0] + solution.x[1], 1.15);
  }
}

TEST_P(EveryAlgorithm, KeepsAGoodStartAndNamesABadOne) {
  Problem started = problem(valley());
  started.starts = {{{0, 0, 0, 0, 0}}, {{1, 1, 1, 1, 1}}};
  options.stop = {.generations = 3};
  EXPECT_THAT(optimize(started, options).best().x, ElementsAre(1, 1, 1, 1, 1));
  started.starts[1].x[2] = 2.5;
  EXPECT_THAT(error_of([&] { optimize(started, options); }),
              ::testing::AllOf(HasSubstr("starting point 2"), HasSubstr("[3] = 2.5")));
}

TEST_P(EveryAlgorithm, ReplaysSeedZeroOnAnyNumberOfThreads) {
  options.islands = 3;
  options.threads = 1;
  options.stop.evaluations = way == Way::costly ? 200 : 3000;
  const OptimizeResult first = solve(valley());
  options.threads = 3;
  expect_same(first, solve(valley()));

  options.seed = 1;
  // These begin at the centre, which may be the best point whatever the seed.
  if (algorithm != Algorithm::automatic && way != Way::costly) {
    EXPECT_NE(first.best().x, solve(valley()).best().x);
  }
}

TEST_P(EveryAlgorithm, ResumesWithTheBitsOfAnUnbrokenRun) {
  for (const auto twins : {valley, circle, mixed, fenced_front}) {
    options.islands = 2;
    options.checkpoint.reset();
    options.stop = {.generations = 60};
    const OptimizeResult unbroken = solve(twins());
    options.checkpoint = checkpoint;
    for (const int generations : {0, 5, 25, 31}) {
      options.stop.generations = generations;
      EXPECT_EQ(solve(twins()).resumed, generations > 0);
    }
    options.stop.generations = 60;
    expect_same(unbroken, solve(twins()));
    expect_same(unbroken, solve(twins()));
    std::filesystem::remove(checkpoint);
  }
}

TEST_P(EveryAlgorithm, ResumesAfterAnInterruption) {
  options.stop.evaluations = way == Way::costly ? 400 : 20'000;
  const OptimizeResult unbroken = solve(valley());
  options.checkpoint = checkpoint;
  std::atomic<bool> interrupt = false;
  options.stop.interrupt = &interrupt;
  options.progress = [&](const OptimizeProgress& /*now*/) { interrupt = true; };
  EXPECT_EQ(solve(valley()).stop, StopReason::interrupted);
  options.progress = {};
  interrupt = false;
  expect_same(unbroken, solve(valley()));
}

std::string name_of(const ::testing::TestParamInfo<EveryAlgorithm::ParamType>& info) {
  constexpr std::array names{"_lambda", "_formulas", "_costly", "_gpu_lambda", "_gpu_formulas"};
  return std::string(name(std::get<0>(info.param))) +
         names.at(static_cast<int>(std::get<1>(info.param)));
}

#if defined(__CUDACC__)
constexpr std::array ways{Way::gpu_lambda};
#else
constexpr std::array ways{Way::lambda, Way::formulas, Way::costly, Way::gpu_formulas};
#endif
constexpr std::array algorithms{Algorithm::automatic, Algorithm::genetic, Algorithm::differential,
                                Algorithm::lshade,    Algorithm::cmaes,   Algorithm::random,
                                Algorithm::nsga2,     Algorithm::nsga3};

INSTANTIATE_TEST_SUITE_P(Pitfalls, EveryAlgorithm,
                         ::testing::Combine(::testing::ValuesIn(algorithms),
                                            ::testing::ValuesIn(ways)),
                         name_of);

}  // namespace skerry::test
