// Holds the driver API as skerry declares it against NVIDIA's own header. It has only to compile.
#include <cuda.h>

#include "cuda/driver.hpp"

namespace skerry::cuda {
namespace {

/// Handles, addresses and enumerations are passed as plain pointers and integers of their size.
template <class... Ours, class... Theirs>
constexpr bool alike(int (*Driver::* /*ours*/)(Ours...), CUresult (* /*theirs*/)(Theirs...)) {
  return ((sizeof(Ours) == sizeof(Theirs)) && ...);  // NOLINT(bugprone-sizeof-expression)
}

static_assert(alike(&Driver::init, cuInit));
static_assert(alike(&Driver::error_string, cuGetErrorString));
static_assert(alike(&Driver::device_count, cuDeviceGetCount));
static_assert(alike(&Driver::device_get, cuDeviceGet));
static_assert(alike(&Driver::device_attribute, cuDeviceGetAttribute));
static_assert(alike(&Driver::retain_context, cuDevicePrimaryCtxRetain));
static_assert(alike(&Driver::push_context, cuCtxPushCurrent_v2));
static_assert(alike(&Driver::pop_context, cuCtxPopCurrent_v2));
static_assert(alike(&Driver::allocate, cuMemAlloc_v2));
static_assert(alike(&Driver::free, cuMemFree_v2));
static_assert(alike(&Driver::fill, cuMemsetD8_v2));
static_assert(alike(&Driver::upload, cuMemcpyHtoD_v2));
static_assert(alike(&Driver::download, cuMemcpyDtoH_v2));
static_assert(alike(&Driver::copy, cuMemcpyDtoD_v2));
static_assert(alike(&Driver::synchronize, cuStreamSynchronize));
static_assert(alike(&Driver::create_event, cuEventCreate));
static_assert(alike(&Driver::destroy_event, cuEventDestroy_v2));
static_assert(alike(&Driver::record_event, cuEventRecord));
static_assert(alike(&Driver::await_event, cuStreamWaitEvent));
static_assert(alike(&Driver::unload_module, cuModuleUnload));
static_assert(alike(&Driver::load_module, cuModuleLoadData));
static_assert(alike(&Driver::module_function, cuModuleGetFunction));
static_assert(alike(&Driver::function_attribute, cuFuncGetAttribute));
static_assert(alike(&Driver::set_function_attribute, cuFuncSetAttribute));
static_assert(alike(&Driver::blocks_per_multiprocessor,
                    cuOccupancyMaxActiveBlocksPerMultiprocessor));
static_assert(alike(&Driver::launch, cuLaunchKernel));
static_assert(alike(&Driver::launch_cooperative, cuLaunchCooperativeKernel));

template <class Ours, class Theirs>
constexpr bool equal(Ours ours, Theirs theirs) {
  return static_cast<int>(ours) == static_cast<int>(theirs);
}

static_assert(equal(DeviceAttribute::multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
static_assert(equal(DeviceAttribute::capability_major,
                    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR));
static_assert(equal(DeviceAttribute::capability_minor,
                    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
static_assert(equal(DeviceAttribute::shared_memory_per_block,
                    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
static_assert(equal(FunctionAttribute::max_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
static_assert(equal(FunctionAttribute::max_dynamic_shared_memory,
                    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES));
static_assert(equal(out_of_memory, CUDA_ERROR_OUT_OF_MEMORY));
static_assert(equal(untimed_event, CU_EVENT_DISABLE_TIMING));

}  // namespace
}  // namespace skerry::cuda
