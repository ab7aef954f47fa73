// The few calls of NVIDIA's driver API that skerry makes. They are declared here and bound at run
// time, so one build serves machines with and without CUDA. A test holds them against cuda.h.
#pragma once

#include <cstddef>
#include <string_view>

#include "cuda/library.hpp"

namespace skerry::cuda {

enum class DeviceAttribute : int {  // NOLINT(performance-enum-size): the driver's ABI.
  multiprocessors = 16,
  capability_major = 75,
  capability_minor = 76,
  shared_memory_per_block = 97,
};

enum class FunctionAttribute : int {  // NOLINT(performance-enum-size)
  max_threads = 0,
  max_dynamic_shared_memory = 8,
};

inline constexpr int out_of_memory = 2;
inline constexpr unsigned untimed_event = 2;

struct Driver {
  Library library{{"libcuda.so.1"}, "no NVIDIA driver is installed; use --device cpu"};

  int (*init)(unsigned) = library["cuInit"];
  int (*error_string)(int, const char**) = library["cuGetErrorString"];
  int (*device_count)(int*) = library["cuDeviceGetCount"];
  int (*device_get)(int*, int) = library["cuDeviceGet"];
  int (*device_attribute)(int*, DeviceAttribute, int) = library["cuDeviceGetAttribute"];
  int (*retain_context)(void**, int) = library["cuDevicePrimaryCtxRetain"];
  int (*push_context)(void*) = library["cuCtxPushCurrent_v2"];
  int (*pop_context)(void**) = library["cuCtxPopCurrent_v2"];
  int (*allocate)(void**, std::size_t) = library["cuMemAlloc_v2"];
  int (*free)(void*) = library["cuMemFree_v2"];
  int (*fill)(void*, unsigned char, std::size_t) = library["cuMemsetD8_v2"];
  int (*upload)(void*, const void*, std::size_t) = library["cuMemcpyHtoD_v2"];
  int (*download)(void*, const void*, std::size_t) = library["cuMemcpyDtoH_v2"];
  int (*copy)(void*, const void*, std::size_t) = library["cuMemcpyDtoD_v2"];
  int (*synchronize)(void*) = library["cuStreamSynchronize"];
  int (*create_event)(void**, unsigned) = library["cuEventCreate"];
  int (*destroy_event)(void*) = library["cuEventDestroy_v2"];
  int (*record_event)(void*, void*) = library["cuEventRecord"];
  int (*await_event)(void*, void*, unsigned) = library["cuStreamWaitEvent"];
  int (*unload_module)(void*) = library["cuModuleUnload"];
  int (*load_module)(void**, const void*) = library["cuModuleLoadData"];
  int (*module_function)(void**, void*, const char*) = library["cuModuleGetFunction"];
  int (*function_attribute)(int*, FunctionAttribute, void*) = library["cuFuncGetAttribute"];
  int (*set_function_attribute)(void*, FunctionAttribute, int) = library["cuFuncSetAttribute"];
  int (*blocks_per_multiprocessor)(int*, void*, int, std::size_t) =
      library["cuOccupancyMaxActiveBlocksPerMultiprocessor"];
  int (*launch)(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*,
                void**, void**) = library["cuLaunchKernel"];
  int (*launch_cooperative)(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                            unsigned, void*, void**) = library["cuLaunchCooperativeKernel"];
};

/// One GPU, with its primary context, which it shares with CUDA's runtime.
class Gpu {
 public:
  /// Opens it on first use, or throws an `Error` that says what is missing.
  static const Gpu& get();

  /// Which of the visible GPUs that is, counted round and round.
  static inline int seat = 0;

  /// Throws unless `status` is success.
  void check(int status, std::string_view doing) const;

  Driver driver;
  void* context = nullptr;
  int multiprocessors = 0;
  int architecture = 0;  ///< Such as 90.
  int shared_memory_per_block = 0;

 private:
  Gpu();
};

/// Makes the GPU's context current on this thread for a while.
class ContextScope {
 public:
  explicit ContextScope(const Gpu& gpu);
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope();

 private:
  const Gpu& gpu_;
};

}  // namespace skerry::cuda
