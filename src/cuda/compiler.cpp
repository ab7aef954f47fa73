#include "cuda/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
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

struct Module {
  std::string source;
  void* handle = nullptr;
  void* function = nullptr;
  std::weak_ptr<const void> holders{};
};

std::mutex modules_mutex;
std::list<Module> modules;  ///< The one that was last asked for comes first.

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
  constexpr std::size_t most_modules = 64;
  const std::scoped_lock lock(modules_mutex);
  const auto known = std::ranges::find(modules, source, &Module::source);
  if (known != modules.end()) {
    modules.splice(modules.begin(), modules, known);
    return known->function;
  }
  const Gpu& gpu = Gpu::get();
  // A program that searches one formula after another would otherwise fill the GPU with them.
  std::size_t age = 0;
  modules.remove_if([&](const Module& module) {
    return ++age >= most_modules && module.holders.expired() &&
           gpu.driver.unload_module(module.handle) == 0;
  });
  Module module{source};
  gpu.check(gpu.driver.load_module(&module.handle, compile(source, gpu.architecture).data()),
            "load a kernel");
  gpu.check(gpu.driver.module_function(&module.function, module.handle, "evolve"), "load a kernel");
  return modules.emplace_front(std::move(module)).function;
}

Kernel::Kernel(void* function) : function_(function) {
  const std::scoped_lock lock(modules_mutex);
  if (const auto module = std::ranges::find(modules, function, &Module::function);
      module != modules.end()) {
    hold_ = module->holders.lock();
    module->holders = hold_ = hold_ ? hold_ : std::make_shared<char>();
  }
}

}  // namespace skerry::cuda
