// The kernels that nvcc compiles around a problem's lambda.
#pragma once

#include <array>
#include <type_traits>

#include "../detail/model.hpp"
#include "../views.hpp"
#include "lambda_kernels.cuh"
#include "model.cuh"
#include "nsga2.cuh"

namespace skerry::cuda {

/// How many numbers a lambda returns, or 0 if its type does not say.
template <class Result>
inline constexpr int outputs_of = std::is_arithmetic_v<Result> ? 1 : 0;
template <class T, std::size_t N>
inline constexpr int outputs_of<std::array<T, N>> = static_cast<int>(N);

template <class F>
struct LambdaOnGpu {
  using Result = std::invoke_result_t<F, Point>;
  static constexpr int outputs = outputs_of<Result>;

  F f;
  int size;

  template <class Crew>
  __device__ __forceinline__ void operator()(const Crew& /*crew*/, const double* /*constants*/,
                                             kernel::Column<const double> x, double* out) const {
    const Result given = f(Point(x, size));
    if constexpr (std::is_arithmetic_v<Result>) {
      out[0] = static_cast<double>(given);
    } else {
      for (int j = 0; j < outputs; ++j) {
        out[j] = static_cast<double>(given[j]);
      }
    }
  }
};

template <class Model>
__global__ void __launch_bounds__(crew_threads)
    evaluate_model(const Batch batch, const Model model) {
  evaluate_batch<double>(batch, model);
}

template <Lodging lodging, class Model>
__global__ void evolve_model(const kernel::Plan plan, const kernel::World world,
                             const Launch launch, const kernel::Terrain terrain,
                             const Model model) {
  optimize_on_islands<double, lodging>(plan, world, launch, terrain, model);
}

template <class Model>
__global__ void __launch_bounds__(crew_threads)
    evolve_front(const Nsga2Launch launch, const Model model) {
  if constexpr (Model::outputs > 1) {
    Nsga2<double, Model::outputs == 2 ? 1 : 0>(launch).run(model);
  }
}

/// It points to `model`.
template <class Model>
detail::GpuModel gpu_model_of(const Model& model) {
  const auto compiled = [](detail::GpuKernel kind) -> void* {
    switch (kind) {
      case detail::GpuKernel::islands_in_shared:
        return function_of(evolve_model<Lodging::shared, Model>);
      case detail::GpuKernel::islands_in_global:
        return function_of(evolve_model<Lodging::global, Model>);
      case detail::GpuKernel::islands_on_grid:
        return function_of(evolve_model<Lodging::grid, Model>);
      case detail::GpuKernel::nsga2:
        return function_of(evolve_front<Model>);
      default:
        return function_of(evaluate_model<Model>);
    }
  };
  return {.compiled = compiled, .argument = &model};
}

}  // namespace skerry::cuda
