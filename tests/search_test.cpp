// What the algorithms for one objective find, and how searches are driven and stored.
#include <unistd.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <limits>
#include <numbers>
#include <string>
#include <vector>

#include "cuda/compiler.hpp"
#include "cuda/model.hpp"
#include "cuda/shape.hpp"
#include "io/files.hpp"
#include "skerry/optimize.hpp"
#include "support.hpp"

namespace skerry::test {
namespace {

using ::testing::HasSubstr;

Problem formula(const std::string& objective, int size, const std::string& more = "") {
  return Problem::parse("minimize = '" + objective + "'\n" + more + "\nparameters.n = " +
                        std::to_string(size) + "\nvariables.x = { bounds = [-5, 5], size = 'n' }");
}

const std::string rastrigin =
    "sum(i in 1..n, (x[i] - sin(i))^2 + 10 - 10*cos(2*pi*(x[i] - sin(i))))";
const std::string rosenbrock = "sum(i in 1..n-1, 100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2)";
/// Its axes follow no variable, and differ a thousandfold in length.
const std::string slanted =
    "sum(i in 1..n, 10^(6*(i - 1)/n)*sum(j in 1..n, cos(pi*(i - 0.5)*(j - 0.5)/n)*(x[j] - "
    "sin(j)))^2)";

double least(const Problem& problem, const OptimizeOptions& options) {
  return optimize(problem, options).best().objectives[0];
}

TEST(Cmaes, LearnsASlantedValleyInTheUsualNumberOfEvaluations) {
  EXPECT_LT(
      least(formula(slanted, 10), {.algorithm = Algorithm::cmaes, .stop = {.evaluations = 7000}}),
      1e-9);
}

TEST(Cmaes, LearnsTheScalesOfManyVariables) {
  const Problem problem = formula("sum(i in 1..n, 10^(6*i/n)*(x[i] - sin(i))^2)", 200);
  EXPECT_LT(least(problem, {.algorithm = Algorithm::cmaes, .stop = {.evaluations = 150'000}}),
            1e-9);
}

TEST(Cmaes, RestartsItsWayOutOfLocalOptima) {
  EXPECT_LT(least(formula(rastrigin, 5),
                  {.algorithm = Algorithm::cmaes, .stop = {.evaluations = 500'000}}),
            1e-9);
}

TEST(Lshade, SolvesRastriginAndRosenbrockWithinItsBudget) {
  for (const std::string& objective : {rastrigin, rosenbrock}) {
    const OptimizeResult result = optimize(
        formula(objective, 10), {.algorithm = Algorithm::lshade, .stop = {.evaluations = 100'000}});
    EXPECT_LT(result.best().objectives[0], 1e-9);
    EXPECT_EQ(result.evaluations, 100'000);
  }
}

TEST(RandomSearch, StopsWhenItsPatienceRunsOut) {
  const OptimizeResult result = optimize(
      formula("0*x[1]", 1), {.algorithm = Algorithm::random, .population = 10, .patience = 50});
  EXPECT_EQ(result.stop, StopReason::stall);
  EXPECT_EQ(result.evaluations, 60);
}

TEST(Portfolio, SolvesUnlikeLandscapesAndStopsByItself) {
  const std::string kinked = "max(i in 1..n, abs(x[i] - sin(i)))";
  for (const std::string& objective : {rastrigin, rosenbrock, slanted, kinked}) {
    const OptimizeResult result = optimize(formula(objective, 12));
    EXPECT_LT(result.best().objectives[0], 1e-10) << objective;
    EXPECT_EQ(result.stop, StopReason::converged);
  }
}

TEST(Portfolio, SpendsASmallBudgetWell) {
  const Problem bowl = formula("sum(i in 1..n, sum(j in 1..i, x[j] - sin(j))^2)", 6);
  EXPECT_LT(least(bowl, {.stop = {.evaluations = 150}}), 1e-6);
}

TEST(Portfolio, CopesWithAProgramThatRoundsItsOutput) {
  Problem rounded({Variable::real(-5, 5, 4)}, [](Point x) {
    double sum = 10;
    for (int i = 0; i < x.size(); ++i) {
      sum += (i + 1) * std::pow(x[i] - std::sin(i + 1), 2);
    }
    return std::round(sum * 1e3) / 1e3;
  });
  rounded.costly = true;
  EXPECT_LT(least(rounded, {.stop = {.evaluations = 80}}), 10.01);
}

TEST(Portfolio, FindsTheShortestTourOfACircle) {
  constexpr int cities = 40;
  const Problem tour({Variable::permutation(cities)}, [](Point order) {
    double length = 0;
    for (int i = 0; i < cities; ++i) {
      const double apart = 17 * (order[i] - order[(i + 1) % cities]);
      length += std::abs(2 * std::sin(std::numbers::pi * apart / cities));
    }
    return length;
  });
  EXPECT_NEAR(least(tour, {}), 2 * cities * std::sin(std::numbers::pi / cities), 1e-9);
}

TEST(Portfolio, MeetsSeveralCurvedEqualities) {
  // Problem g13 of the CEC 2006 suite.
  const Problem problem = formula("exp(x[1]*x[2]*x[3]*x[4]*x[5])", 5,
                                  "constraints = ['sum(i in 1..5, x[i]^2) == 10', 'x[2]*x[3] == "
                                  "5*x[4]*x[5]', 'x[1]^3 + x[2]^3 == -1']");
  const OptimizeResult result = optimize(problem);
  EXPECT_TRUE(result.feasible());
  EXPECT_NEAR(result.best().objectives[0], 0.05394985, 1e-7);
}

TEST(Portfolio, MeetsAnEqualityInAnyUnits) {
  const OptimizeResult small =
      optimize(Problem::parse("minimize = 'b*h'\nconstraints = ['b*h^3/12 == 2e-8']\nvariables = { "
                              "b = [0.001, 0.05], h = [0.001, 0.05] }"));
  EXPECT_NEAR(small.best().objectives[0], 9.6e-5, 1e-10);
  EXPECT_TRUE(optimize(Problem::parse(
                           "minimize = 'abs(a - 3e10)'\nconstraints = ['a*a - 0.7*b*b == 2.3e10']\n"
                           "variables = { a = [0, 1e11], b = [0, 1e11] }"))
                  .feasible());
}

TEST(Portfolio, FollowsConstraintsToWhereTheObjectiveIsDefined) {
  const std::string radius = "sum(i in 1..n, (x[i] - 2)^2)";
  EXPECT_NEAR(
      least(formula("-sqrt(1 - " + radius + ")", 10, "constraints = ['" + radius + " <= 0.9']"),
            {}),
      -1, 1e-9);
}

TEST(Portfolio, CopesWithHundredsOfActiveConstraintsOrBounds) {
  const OptimizeOptions options{.stop = {.evaluations = 20'000}};
  // The nearest rising sequence to a falling one is level.
  EXPECT_NEAR(least(formula("sum(i in 1..n, (x[i] + i/n)^2)", 120,
                            "constraints = ['all(i in 1..n-1, x[i+1] >= x[i])']"),
                    options),
              (120.0 * 120 - 1) / (12 * 120), 1e-6);
  EXPECT_NEAR(least(formula("sum(i in 1..n, (x[i] + if(i > 2, 9, 0))^2)", 300,
                            "constraints = ['sum(i in 1..n, x[i]) == -1490']"),
                    options),
              298 * 16, 1e-5);
}

TEST(Portfolio, RefitsRealsToEachChoiceOfWholeNumbers) {
  // Which plants to run: the second, fourth and fifth.
  const Problem plants = Problem::parse(R"toml(
minimize = "sum(i in 1..6, fixed[i]*on[i] + cost[i]*p[i])"
constraints = ["all(i in 1..6, 20*on[i] <= p[i] <= 100*on[i])", "sum(i in 1..6, p[i]) == 250"]
variables = { on = { integer = [0, 1], size = 6 }, p = { bounds = [0, 100], size = 6 } }
parameters = { fixed = [900, 100, 700, 200, 50, 800], cost = [9, 12, 10, 11, 15, 8.5] }
)toml");
  EXPECT_NEAR(least(plants, {}), 350 + 1200 + 1100 + 750, 1e-4);
}

TEST(Optimize, ReportsADoubleThatIsFeasibleAfterASearchInSinglePrecision) {
  const Problem problem = formula("x[1] + x[2]", 2, "constraints = ['x[1]^2 + x[2]^2 <= 0.3']");
  for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::differential}) {
    const OptimizeResult result =
        optimize(problem, {.algorithm = algorithm, .precision = Precision::f32});
    const std::vector<double>& x = result.best().x;
    EXPECT_LE(x[0] * x[0] + x[1] * x[1], 0.3);
    EXPECT_EQ(result.best().objectives[0], x[0] + x[1]);
    EXPECT_NEAR(x[0] + x[1], -std::sqrt(0.6), 1e-9);
  }
}

TEST(Optimize, GivesUpEarlyOnACostlyProblemThatAlwaysFails) {
  Problem broken({Variable::real(0, 1)},
                 [](Point /*x*/) { return std::numeric_limits<double>::quiet_NaN(); });
  broken.costly = true;
  const OptimizeResult result = optimize(broken);
  EXPECT_EQ(result.stop, StopReason::failed);
  EXPECT_EQ(result.failures, 16);
  EXPECT_TRUE(result.solutions.empty());
}

TEST(Optimize, NamesWhatIsWrongWithItsArguments) {
  const Problem problem = formula(rosenbrock, 3);
  EXPECT_THAT(error_of([&] { optimize(problem, {.population = 3}); }),
              HasSubstr("population is 3"));
  EXPECT_THAT(error_of([&] { optimize(problem, {.stop = {.evaluations = 0}}); }),
              HasSubstr("evaluations is 0"));
  EXPECT_THAT(error_of([] { Problem({Variable::logarithmic(0, 1)}); }), HasSubstr("above 0"));
  EXPECT_THAT(
      error_of([] {
        optimize({{Variable::real(0, 1)}, [](Point x) { return x[0]; }, {.inequalities = 1}});
      }),
      HasSubstr("gave 1 numbers"));
}

double bowl(const std::vector<double>& x) {
  return std::pow(x[0] - 1, 2) + std::abs(x[1] - 2) + x[0] * x[1] / 9;
}

void answer(Optimizer& optimizer, int most_turns) {
  for (int turn = 0; turn < most_turns && !optimizer.ask().empty(); ++turn) {
    std::vector<double> outputs;
    for (const std::vector<double>& x : optimizer.ask()) {
      outputs.push_back(bowl(x));
    }
    optimizer.tell(outputs);
  }
}

TEST(Optimizer, GivesTheBitsOfOptimizeThoughSavedAtEveryTurn) {
  const std::vector variables{Variable::real(-5, 5), Variable::integer(-5, 5)};
  const Problem problem(variables, [](Point x) { return bowl({x[0], x[1]}); });
  for (const Algorithm algorithm :
       {Algorithm::automatic, Algorithm::genetic, Algorithm::differential, Algorithm::lshade,
        Algorithm::cmaes, Algorithm::random}) {
    const OptimizeOptions options{
        .algorithm = algorithm, .islands = 2, .stop = {.evaluations = 1500}};
    std::string saved = Optimizer(Problem(variables), options).save();
    for (bool more = true; more;) {
      Optimizer optimizer(Problem(variables), options);
      optimizer.load(saved);
      answer(optimizer, 1);
      more = !optimizer.ask().empty();
      saved = optimizer.save();
      if (!more) {
        EXPECT_EQ(optimizer.result().best().x, optimize(problem, options).best().x)
            << name(algorithm);
        EXPECT_EQ(optimizer.result().evaluations, 1500);
      }
    }
  }
}

TEST(Optimizer, RefusesOutputsThatAnswerNoQuestion) {
  Optimizer optimizer(Problem({Variable::real(0, 1)}));
  EXPECT_THAT(error_of([&] { optimizer.tell({}); }), HasSubstr("must follow an ask"));
  const std::vector<double> too_many(optimizer.ask().size() + 1);
  EXPECT_THAT(error_of([&] { optimizer.tell(too_many); }), HasSubstr("needs 1 for each"));
}

class Checkpoint : public ::testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path); }

  void expect_refused(const Problem& problem, const OptimizeOptions& with,
                      const std::string& why) const {
    const std::string before = io::read_file(path, 1 << 24);
    EXPECT_THAT(error_of([&] { optimize(problem, with); }), HasSubstr(why));
    EXPECT_EQ(io::read_file(path, 1 << 24), before);
  }

  std::filesystem::path path =
      ::testing::TempDir() + "skerry-" + std::to_string(getpid()) + ".state";
};

TEST_F(Checkpoint, GoesOnUnderALargerBudgetAsAnUnbrokenRunWould) {
  const Problem problem = formula(rastrigin, 8);
  for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::genetic,
                                    Algorithm::differential, Algorithm::cmaes, Algorithm::random}) {
    OptimizeOptions options{.algorithm = algorithm, .islands = 3, .stop = {.evaluations = 9001}};
    const OptimizeResult unbroken = optimize(problem, options);
    options.checkpoint = path;
    for (const int evaluations : {1, 777, 8990, 9001}) {
      options.stop.evaluations = evaluations;
      EXPECT_EQ(optimize(problem, options).evaluations, evaluations);
    }
    EXPECT_EQ(optimize(problem, options).best().x, unbroken.best().x) << name(algorithm);
    std::filesystem::remove(path);
  }
}

TEST_F(Checkpoint, IsRefusedAndKeptIfDamagedOrFromAnotherSearch) {
  const Problem problem = formula(rosenbrock, 3);
  OptimizeOptions options{.stop = {.evaluations = 500}, .checkpoint = path};
  optimize(problem, options);
  expect_refused(formula(rastrigin, 3), options, "another problem");
  expect_refused(formula(rosenbrock, 4), options, "another problem");
  options.seed = 5;
  expect_refused(problem, options, "its seed is 0, and this run's is 5");
  options.seed = 0;
  Problem started = problem;
  started.starts = {{{1, 1, 1}}};
  expect_refused(started, options, "new starting point");

  std::string bytes = io::read_file(path, 1 << 24);
  io::write_file(path, bytes.substr(0, bytes.size() / 2));
  expect_refused(problem, options, "damaged");
  bytes[bytes.size() / 2] ^= 1;
  io::write_file(path, bytes);
  expect_refused(problem, options, "damaged");
  io::write_file(path, "minimize = 'x'");
  expect_refused(problem, options, "not a checkpoint");
}

TEST_F(Checkpoint, RunsNothingAgainThatALogKnows) {
  std::vector<Start> log;
  Problem problem({Variable::real(-5, 5, 2)}, [&](Point x) {
    log.push_back({{x[0], x[1]}, {bowl({x[0], x[1]})}});
    return log.back().outputs[0];
  });
  problem.costly = true;
  OptimizeOptions options{.threads = 1, .stop = {.evaluations = 70}};
  const OptimizeResult unbroken = optimize(problem, options);
  const std::vector<Start> whole = log;
  options.checkpoint = path;
  options.stop.evaluations = 30;
  optimize(problem, options);

  problem.starts.assign(whole.begin(), whole.begin() + 50);
  log.clear();
  options.stop.evaluations = 70;
  EXPECT_EQ(optimize(problem, options).best().x, unbroken.best().x);
  EXPECT_EQ(log.size(), 20);
}

struct Shape {
  int variables;
  int islands;
  int population;
};

/// In registers, in shared memory, in global memory, and on the grid twice.
constexpr std::array shapes{Shape{7, 3, 50}, Shape{90, 2, 33}, Shape{300, 40, 70},
                            Shape{5, 2, 5000}, Shape{1000, 1, 100}};

TEST(GpuSearch, BreedsTheSameChildrenAsTheCpu) {
  if (!detail::has_gpu()) {
    GTEST_SKIP() << "needs a GPU";
  }
  for (const auto [variables, islands, population] : shapes) {
    for (const Algorithm algorithm : {Algorithm::genetic, Algorithm::differential}) {
      // A maximum is the same in any order, so a crew changes no bit of it.
      const Problem problem = formula("max(i in 1..n, abs(x[i] - i/n))", variables);
      OptimizeOptions options{.device = Device::cpu,
                              .algorithm = algorithm,
                              .islands = islands,
                              .population = population,
                              .stop = {.generations = 60}};
      const OptimizeResult on_cpu = optimize(problem, options);
      options.device = Device::cuda;
      const OptimizeResult on_gpu = optimize(problem, options);
      EXPECT_EQ(on_gpu.best().objectives, on_cpu.best().objectives) << variables;
      EXPECT_EQ(on_gpu.evaluations, on_cpu.evaluations);
    }
  }
}

TEST(GpuSearch, SharesALongSumAmongThreads) {
  if (!detail::has_gpu()) {
    GTEST_SKIP() << "needs a GPU";
  }
  const Problem fit = formula("sum(i in 1..20000, (x[1] + x[2]*i/20000 - (1 + 2*i/20000))^2)", 2);
  for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::differential}) {
    for (const Precision precision : {Precision::f64, Precision::f32}) {
      EXPECT_LT(least(fit, {.device = Device::cuda,
                            .algorithm = algorithm,
                            .precision = precision,
                            .stop = {.evaluations = 10'000}}),
                1e-5);
    }
  }
}

TEST(GpuSearch, HasKernelsThatCompileWithoutAGpu) {
  if (!cuda::has_compiler()) {
    GTEST_SKIP() << "needs NVRTC";
  }
  const auto model = formula(rosenbrock, 40, "constraints = ['x[1] == x[2]']").model();
  const detail::GpuModel on_gpu = model->gpu().value_or(detail::GpuModel{});
  const auto compiles = [&](const cuda::Recipe& recipe) {
    return !cuda::compile(cuda::source_of(on_gpu, recipe), 90).empty();
  };
  EXPECT_TRUE(compiles(cuda::batch_recipe(Precision::f32)));
  detail::Search search({.algorithm = Algorithm::both}, {0, 40}, false);
  for (const auto lodging :
       {cuda::Lodging::registers, cuda::Lodging::shared, cuda::Lodging::grid}) {
    search.plan.coded = lodging != cuda::Lodging::registers;
    const kernel::Terrain terrain{.coding = {.count = search.plan.coded ? 1 : 0},
                                  .rules = {{.equalities = 1}}};
    EXPECT_TRUE(
        compiles(cuda::islands_recipe({search.plan, lodging, Precision::f32, 256, true}, terrain)));
  }
}

}  // namespace
}  // namespace skerry::test
