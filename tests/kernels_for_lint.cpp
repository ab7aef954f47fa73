// Shows the GPU's headers to clang-tidy as plain C++, since it cannot read CUDA 13. It is not
// built.
#include <cuda_runtime_api.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern const uint3 threadIdx, blockIdx, blockDim, gridDim;
void __syncthreads();
template <class T>
T __shfl_xor_sync(unsigned lanes, T value, int gap);
// NOLINTEND(bugprone-reserved-identifier)

#include "skerry/cuda/lambda_kernels.cuh"
