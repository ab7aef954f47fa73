#pragma once

#include <dlfcn.h>
#include <fmt/core.h>

#include <initializer_list>
#include <string_view>

#include "skerry/error.hpp"

namespace skerry::cuda {

/// A shared library that is looked for at run time, and stays loaded.
class Library {
 public:
  /// Takes the first of `names` that loads. `remedy` is the error if none does.
  Library(std::initializer_list<const char*> names, std::string_view remedy) {
    for (const char* name : names) {
      handle_ = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
      if (handle_ != nullptr) {
        return;
      }
    }
    throw Error(std::string(remedy));
  }

  /// Converts to the pointer of any function, so that a member's type is written only once.
  struct Symbol {
    void* address;

    template <class Function>
    operator Function*() const {  // NOLINT(google-explicit-constructor)
      return reinterpret_cast<Function*>(address);
    }
  };

  Symbol operator[](const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) {
      throw Error(fmt::format("NVIDIA's libraries lack {}: install CUDA 12 or later", name));
    }
    return {address};
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace skerry::cuda
