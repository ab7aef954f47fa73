// The fused kernels that nvcc compiles around a user's lambdas.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "../detail/gpu.hpp"
#include "../detail/objects.hpp"
#include "../error.hpp"
#include "../kernel/reals.hpp"
#include "islands.cuh"

namespace skerry::cuda {

template <class F>
struct LambdaScorer {
  const F& f;

  __device__ void prepare(int /*kingdom*/, const double* /*profile*/, double* /*context*/) const {}

  template <class Colony>
  __device__ __forceinline__ void score(Colony& colony, const kernel::Scene& scene,
                                        const kernel::Moment& moment) const {
    Colony::Team::each(colony.plan.population, [&](int i) {
      Random random(moment, i);
      const Variables x({scene.profile, colony.plan.genes},
                        {colony.brood.gene(0, i), colony.stride, colony.first, colony.width},
                        colony.island.kingdom);
      *colony.brood.fitness(i) = static_cast<double>(f(colony.island, x, random));
    });
  }
};

template <Lodging lodging, class F>
__global__ void evolve_reals(kernel::Plan plan, const kernel::World world, const Launch launch,
                             kernel::Terrain terrain, const F f) {
  // Constants, so that the compiler drops what only an optimisation uses.
  plan.first_generation = 0;
  plan.coded = false;
  terrain.coding.count = 0;
  const LambdaScorer<F> scorer{f};
  run_islands<double, double, lodging>(plan, world, launch,
                                       kernel::Reals<LambdaScorer<F>>{terrain, scorer, 0});
}

template <Lodging lodging, class Ops>
__global__ void evolve_objects(const kernel::Plan plan, const kernel::World world,
                               const Launch launch, const kernel::Terrain /*unused*/,
                               const Ops ops) {
  run_islands<typename Ops::Genome, double, lodging>(plan, world, launch,
                                                     detail::Objects<Ops>{ops});
}

/// A kernel as the driver's `CUfunction`.
template <class Kernel>
void* function_of(Kernel* kernel) {
  cudaFunction_t found = nullptr;
  const cudaError_t status = cudaGetFuncBySymbol(&found, reinterpret_cast<const void*>(kernel));
  if (status != cudaSuccess) {
    throw Error(std::string("this program has no kernel for this GPU (") +
                cudaGetErrorString(status) + "); compile it with nvcc -arch=native");
  }
  return found;
}

template <class Kernel>
detail::GpuCode code_of(Kernel* in_shared, Kernel* in_global, const void* argument) {
  const auto function = [=](const detail::KernelShape& shape) {
    return function_of(shape.lodging == Lodging::global ? in_global : in_shared);
  };
  return {function, argument};
}

template <class F>
detail::GpuCode real_code(const F& f) {
  return code_of(evolve_reals<Lodging::shared, F>, evolve_reals<Lodging::global, F>, &f);
}

template <class Ops>
detail::GpuCode object_code(const Ops& ops) {
  return code_of(evolve_objects<Lodging::shared, Ops>, evolve_objects<Lodging::global, Ops>, &ops);
}

}  // namespace skerry::cuda
