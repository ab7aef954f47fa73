// The kernels around a function of GPU arrays. tests/python/test_gpu_arrays.py runs them.
#include <gmock/gmock.h>

#include "cuda/array_islands.hpp"
#include "cuda/nsga2.hpp"

namespace skerry::cuda {
namespace {

void expect_compiles(const std::string& source) {
  EXPECT_THAT(compile(source, 90), testing::StartsWith("\177ELF"));
}

TEST(GpuArrays, EveryKernelCompiles) {
  if (!has_compiler()) {
    GTEST_SKIP() << "NVRTC is not installed";
  }
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    expect_compiles(reading_source(precision));
    for (int kernel = 0; kernel <= static_cast<int>(ArrayKernel::step_in_tile); ++kernel) {
      expect_compiles(array_source(static_cast<ArrayKernel>(kernel), precision));
    }
  }
  expect_compiles(source_of(outputs_after_genes(30, 3), nsga2_recipe({2, 1, 0}, Precision::f32)));
}

TEST(GpuArrays, ASmallBudgetIsNotSpreadOverManyIslands) {
  const Problem problem({Variable::real(-1, 1, 10)});
  const auto islands = [&](OptimizeOptions options) {
    options.algorithm = Algorithm::differential;
    fill_the_gpu(problem, options);
    return options.islands.value_or(1);
  };
  EXPECT_EQ(islands({}), 32);
  EXPECT_EQ(islands({.stop = {.evaluations = 100'000}}), 1);
  EXPECT_EQ(islands({.population = 100'000}), 1);
  EXPECT_EQ(islands({.islands = 3}), 3);
}

}  // namespace
}  // namespace skerry::cuda
