// Lets one source serve nvcc and ordinary compilers.
#pragma once

// nvcc runs a lambda on the GPU only if it carries CUDA's qualifiers. Elsewhere they mean nothing.
#if !defined(__CUDACC__) && !defined(__host__)
#define __host__    // NOLINT(bugprone-reserved-identifier)
#define __device__  // NOLINT(bugprone-reserved-identifier)
#endif

#include <type_traits>

namespace skerry::detail {

/// Whether this compiler can put `F` into a kernel.
template <class F>
inline constexpr bool runs_on_gpu =
#if defined(__CUDACC__)
    __nv_is_extended_host_device_lambda_closure_type(F);
#else
    false;
#endif

}  // namespace skerry::detail
