// NSGA-II's kernel. Compiling it needs NVRTC, and running it a GPU too.
#include <filesystem>
#include <random>

#include "cuda/compiler.hpp"
#include "cuda/nsga2.hpp"
#include "cuda/standings.hpp"
#include "fronts.hpp"
#include "fronts/sorting.hpp"
#include "support.hpp"

namespace skerry::test {
namespace {

Problem zdt1_formula() {
  return Problem::parse(R"toml(minimize = ["x[1]", "g - sqrt(x[1]*g)"]
    variables.x = { bounds = [0, 1], size = 30 }
    define.g = "1 + 9*sum(i in 2..30, x[i])/29")toml");
}

Problem dtlz2_formula() {
  return Problem::parse(R"toml(minimize = ["r*cos(a)*cos(b)", "r*cos(a)*sin(b)", "r*sin(a)"]
    variables = { a = [0, 1.5707963], b = [0, 1.5707963], x = { bounds = [0, 1], size = 100 } }
    define.r = "1 + sum(i in 1..100, (x[i] - 0.5)^2)")toml");
}

Problem mixed() {
  return Problem::parse(R"toml(minimize = ["n + waste", "5 - n + waste"]
    constraints = ["n != 2", "s >= 0.5"]
    define.waste = "abs(c - 2.5) + sum(i in 1..8, abs(p[i] - i)) + 0*sqrt(5 - s)"
    [variables]
    n = { integer = [0, 4] }
    c = { choice = [7, 2.5, -1] }
    p = { permutation = 8 }
    s = { bounds = [0.01, 10], log = true })toml");
}

constexpr const char* ranking_source = R"(#include "ranking.cuh"
using namespace skerry::cuda;
extern "C" __global__ void evolve(const Standings standings, const Pair<double>* points,
                                  const double* violations, unsigned* arrivals) {
  const Ranking<double, 0> ranking(standings, points, violations);
  Everyone::assemble(arrivals);
  ranking.clear();
  Everyone::sync();
  ranking.order(standings.count);
})";

TEST(FrontKernel, CompilesForHopper) {
  if (!cuda::has_compiler()) {
    GTEST_SKIP() << "no NVRTC";
  }
  const Problem problem = mixed();
  const auto recipe = cuda::nsga2_recipe(problem.goals(), Precision::f32);
  EXPECT_FALSE(cuda::compile(
                   cuda::source_of(problem.model()->gpu().value_or(detail::GpuModel{}), recipe), 90)
                   .empty());
  EXPECT_FALSE(cuda::compile(ranking_source, 90).empty());
}

class GpuFront : public testing::Test {
 protected:
  void SetUp() override {
    if (!detail::has_gpu() || !cuda::has_compiler()) {
      GTEST_SKIP() << "no GPU";
    }
  }

  /// The entrants in the kernel's order.
  static std::vector<int> order_of(int objectives, const std::vector<double>& padded,
                                   const std::vector<double>& violations) {
    const cuda::Gpu& gpu = cuda::Gpu::get();
    const cuda::ContextScope scope(gpu);
    cuda::Arena arena(gpu);
    cuda::Standings standings;
    std::array<void*, 3> arrays{};
    const unsigned zero = 0;
    reserve_standings(arena, standings, static_cast<int>(violations.size()), objectives);
    arena.reserve(arrays[0], std::span(padded));
    arena.reserve(arrays[1], std::span(violations));
    arena.reserve(arrays[2], sizeof(zero), &zero);
    arena.allocate();
    std::array<void*, 4> arguments{&standings};
    std::ranges::transform(arrays, arguments.begin() + 1,
                           [](void*& array) { return static_cast<void*>(&array); });
    gpu.check(gpu.driver.launch_cooperative(cuda::load_kernel(ranking_source), 7, 1, 1, 128, 1, 1,
                                            0, nullptr, arguments.data()),
              "rank");
    std::vector<int> places(violations.size());
    gpu.check(gpu.driver.download(places.data(), standings.place, places.size() * sizeof(int)),
              "rank");
    std::vector<int> order(places.size(), -1);
    for (int i = 0; i < standings.count; ++i) {
      order.at(places[i]) = i;
    }
    return order;
  }

  OptimizeOptions options{.device = Device::cuda, .algorithm = Algorithm::nsga2};
};

TEST_F(GpuFront, SortsAsTheCpuDoes) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 40; ++trial) {
    detail::Points points{2 + trial % 4};
    std::vector<double> padded;
    std::vector<double> violations(1 + random() % 1500);
    std::vector<int> feasible;
    for (int i = 0; i < std::ssize(violations); ++i) {
      if (random() % 5 == 0) {
        violations[i] = 1 + i;
      } else {
        feasible.push_back(i);
      }
      for (int m = 0; m < points.objectives; ++m) {
        points.numbers.push_back(static_cast<double>(random() % (2 + trial * 3)) - 5);
        padded.push_back(violations[i] > 0 ? NAN : points.numbers.back());
      }
      padded.resize(padded.size() + points.objectives % 2);
    }
    const detail::Fronts fronts = sort_fronts(points, feasible);
    const auto order = order_of(points.objectives, padded, violations);
    for (int rank = 0; rank < fronts.size(); ++rank) {
      ASSERT_TRUE(std::ranges::is_permutation(
          fronts[rank], std::span(order).subspan(fronts.starts[rank], fronts[rank].size())));
    }
    EXPECT_TRUE(
        std::ranges::is_permutation(fronts.twins, std::span(order).last(fronts.twins.size())));
    EXPECT_TRUE(std::is_sorted(order.begin() + std::ssize(fronts.members),
                               order.end() - std::ssize(fronts.twins)));
  }
}

TEST_F(GpuFront, StopsByItselfAtAGoodFront) {
  for (const Precision precision : {Precision::f64, Precision::f32}) {
    options.precision = precision;
    const OptimizeResult result = optimize(zdt1_formula(), options);
    EXPECT_EQ(result.device, Device::cuda);
    EXPECT_EQ(result.stop, StopReason::converged);
    EXPECT_GT(hypervolume(front_in(result)), 0.8697);
  }
  EXPECT_GT(hypervolume(front_in(optimize(dtlz2_formula(), {.device = Device::cuda}))), 0.72);
}

TEST_F(GpuFront, TakesEveryKindOfVariableAndConstraints) {
  for (const int population : {4, 37, 3000}) {
    options.population = population;
    options.stop.generations = population > 100 ? 100 : 3000;
    EXPECT_EQ(front_in(optimize(mixed(), options)), (Front{{0, 5}, {1, 4}, {3, 2}, {4, 1}}));
  }
}

TEST_F(GpuFront, ResumesBitForBitWithinItsBudget) {
  options = {.device = Device::cuda, .population = 1000, .stop = {.evaluations = 120'500}};
  const OptimizeResult unbroken = optimize(zdt1_formula(), options);
  EXPECT_EQ(unbroken.evaluations, 120'000);

  const auto path = std::filesystem::path(testing::TempDir()) / "gpu_front.checkpoint";
  std::filesystem::remove(path);
  options.checkpoint = path;
  options.stop.generations = 57;
  EXPECT_EQ(optimize(zdt1_formula(), options).generations, 57);
  options.stop.generations.reset();
  const OptimizeResult resumed = optimize(zdt1_formula(), options);
  std::filesystem::remove(path);
  EXPECT_TRUE(resumed.resumed);
  EXPECT_EQ(front_in(resumed), front_in(unbroken));
}

}  // namespace
}  // namespace skerry::test
