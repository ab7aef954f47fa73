// Shows the GPU's headers to clang-tidy as plain C++, since it cannot read CUDA 13. It is not
// built.
#include <cuda_runtime_api.h>

#include <cmath>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern const uint3 threadIdx, blockIdx, blockDim, gridDim;
#define __launch_bounds__(...)
void __syncthreads();
int __syncthreads_or(int predicate);
float __saturatef(float x);
template <class T>
T __shfl_xor_sync(unsigned lanes, T value, int gap);
template <class T>
T __ldcg(const T* from);
// NOLINTEND(bugprone-reserved-identifier)
extern "C" double cospi(double x) noexcept;
using Atomic = unsigned long long(void* to, unsigned long long value);
Atomic atomicAdd, atomicSub, atomicMin, atomicMax, atomicOr;

#include "skerry/cuda/array_islands.cuh"
#include "skerry/cuda/array_reading.cuh"
#include "skerry/cuda/lambda_kernels.cuh"
#include "skerry/cuda/lambda_model.cuh"
#include "skerry/cuda/nsga2.cuh"
