#include "cuda/driver.hpp"

namespace skerry::cuda {

const Gpu& Gpu::get() {
  static const Gpu gpu;
  return gpu;
}

Gpu::Gpu() {
  int device = 0;
  check(driver.init(0), "start");
  int count = 0;
  check(driver.device_count(&count), "start");
  check(driver.device_get(&device, count > 0 ? seat % count : 0), "start");
  const auto attribute = [&](DeviceAttribute which) {
    int value = 0;
    check(driver.device_attribute(&value, which, device), "describe itself");
    return value;
  };
  multiprocessors = attribute(DeviceAttribute::multiprocessors);
  shared_memory_per_block = attribute(DeviceAttribute::shared_memory_per_block);
  architecture = 10 * attribute(DeviceAttribute::capability_major) +
                 attribute(DeviceAttribute::capability_minor);
  constexpr int oldest = 70;  // The grid barrier needs acquire and release.
  if (architecture < oldest) {
    throw Error(fmt::format("this GPU is sm_{}, and skerry needs sm_{} or later; use --device cpu",
                            architecture, oldest));
  }
  check(driver.retain_context(&context, device), "start");
}

void Gpu::check(int status, std::string_view doing) const {
  if (status == 0) {
    return;
  }
  const char* text = nullptr;
  driver.error_string(status, &text);
  throw Error(fmt::format("the GPU failed to {}: {}; use {}--device cpu", doing,
                          text != nullptr ? text : "no reason given",
                          status == out_of_memory ? "fewer or smaller islands, or " : ""));
}

ContextScope::ContextScope(const Gpu& gpu) : gpu_(gpu) {
  gpu.check(gpu.driver.push_context(gpu.context), "start");
}

ContextScope::~ContextScope() {
  void* popped = nullptr;
  gpu_.driver.pop_context(&popped);
}

}  // namespace skerry::cuda
