#include "cuda/compiler.hpp"

#include <fmt/format.h>

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "cuda/cache.hpp"
#include "cuda/driver.hpp"

namespace skerry::cuda {
namespace {

struct Nvrtc {
  Library library{{"libnvrtc.so.13", "libnvrtc.so.12", "/usr/local/cuda/lib64/libnvrtc.so"},
                  "running formulas on the GPU needs NVRTC (libnvrtc.so.12 or .13): install the "
                  "CUDA toolkit, or use --device cpu"};

  int (*version)(int*, int*) = library["nvrtcVersion"];
  int (*create)(void**, const char*, const char*, int, const char* const*,
                const char* const*) = library["nvrtcCreateProgram"];
  int (*destroy)(void**) = library["nvrtcDestroyProgram"];
  int (*compile)(void*, int, const char* const*) = library["nvrtcCompileProgram"];
  int (*log_size)(void*, std::size_t*) = library["nvrtcGetProgramLogSize"];
  int (*log)(void*, char*) = library["nvrtcGetProgramLog"];
  int (*cubin_size)(void*, std::size_t*) = library["nvrtcGetCUBINSize"];
  int (*cubin)(void*, char*) = library["nvrtcGetCUBIN"];

  static const Nvrtc& get() {
    static const Nvrtc nvrtc;
    return nvrtc;
  }
};

std::string run_nvrtc(const std::string& source, const std::vector<const char*>& options) {
  const Nvrtc& nvrtc = Nvrtc::get();
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const auto& [name, text] : embedded_headers()) {
    names.push_back(name);
    texts.push_back(text);
  }
  void* program = nullptr;
  if (nvrtc.create(&program, source.c_str(), "evolve.cu", static_cast<int>(names.size()),
                   texts.data(), names.data()) != 0) {
    throw Error("NVRTC failed to start; use --device cpu");
  }
  const std::unique_ptr<void*, int (*)(void**)> owner(&program, nvrtc.destroy);
  const auto fetch = [&](auto size_of, auto get) {
    std::size_t size = 0;
    size_of(program, &size);
    std::string bytes(size, '\0');
    get(program, bytes.data());
    return bytes;
  };
  if (nvrtc.compile(program, static_cast<int>(options.size()), options.data()) != 0) {
    throw Error("NVRTC failed; use --device cpu. It said:\n" + fetch(nvrtc.log_size, nvrtc.log));
  }
  return fetch(nvrtc.cubin_size, nvrtc.cubin);
}

}  // namespace

bool has_compiler() {
  try {
    Nvrtc::get();
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::string compile(const std::string& source, int architecture) {
  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  // With no fused multiply-adds, the GPU rounds as the CPU does.
  const std::vector<const char*> options{target.c_str(), "--std=c++20", "--fmad=false",
                                         "--device-as-default-execution-space"};
  int major = 0;
  int minor = 0;
  Nvrtc::get().version(&major, &minor);
  std::string recipe = fmt::format("{}.{} {}\n{}", major, minor, fmt::join(options, " "), source);
  for (const auto& [name, text] : embedded_headers()) {
    recipe += text;
  }
  return cached(recipe, [&] { return run_nvrtc(source, options); });
}

void* load_kernel(const std::string& source) {
  static std::mutex mutex;
  static std::map<std::string, void*> loaded;
  const std::scoped_lock lock(mutex);
  void*& function = loaded[source];
  if (function == nullptr) {
    const Gpu& gpu = Gpu::get();
    void* module = nullptr;
    gpu.check(gpu.driver.load_module(&module, compile(source, gpu.architecture).data()),
              "load a kernel");
    gpu.check(gpu.driver.module_function(&function, module, "evolve"), "load a kernel");
  }
  return function;
}

}  // namespace skerry::cuda
