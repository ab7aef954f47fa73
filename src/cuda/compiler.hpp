// Compiling kernels at run time, with NVRTC and a cache for each user.
#pragma once

#include <memory>
#include <span>
#include <string>

namespace skerry::cuda {

struct EmbeddedHeader {
  const char* name;
  const char* text;
};

/// The headers that generated source may include. The build copies them into the library.
std::span<const EmbeddedHeader> embedded_headers();

bool has_compiler();

/// Machine code for an architecture such as 90. It needs no GPU.
std::string compile(const std::string& source, int architecture);

/// The `CUfunction` named `evolve` in `source`, compiled for the GPU whose context is current.
/// Only the latest few dozen stay loaded, besides those that a `Kernel` holds.
void* load_kernel(const std::string& source);

/// Any `CUfunction`. If it is from `load_kernel`, this keeps it loaded.
class Kernel {
 public:
  Kernel() = default;
  Kernel(void* function);                       // NOLINT(google-explicit-constructor)
  operator void*() const { return function_; }  // NOLINT(google-explicit-constructor)

 private:
  void* function_ = nullptr;
  std::shared_ptr<const void> hold_;
};

}  // namespace skerry::cuda
