#include "cpu/isa.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <vector>

#include "skerry/error.hpp"

namespace skerry::cpu {

// Defined by the builds of lanes/.
#define SKERRY_DECLARE_ISA(name)                              \
  namespace name {                                            \
  template <class Value>                                      \
  void run_epoch(const RealEpoch<Value>&);                    \
  template <class Value>                                      \
  void run_program(const Call<Value>&);                       \
  void run_mating(const Litter&);                             \
  void call_on_doubles(Function, void*, const void*, int);    \
  extern const BroodRoutines broods;                          \
  constexpr Isa isa{#name,                                    \
                    {run_epoch<double>, run_program<double>}, \
                    {run_epoch<float>, run_program<float>},   \
                    &broods,                                  \
                    run_mating,                               \
                    call_on_doubles};                         \
  }

SKERRY_DECLARE_ISA(portable)
#if defined(__x86_64__)
SKERRY_DECLARE_ISA(avx2)
SKERRY_DECLARE_ISA(avx512)
#endif

std::span<const Isa> supported_isas() {
  static const std::vector<Isa> supported = [] {
    std::vector<Isa> isas;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) {
      isas.push_back(avx512::isa);
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
      isas.push_back(avx2::isa);
    }
#endif
    isas.push_back(portable::isa);
    return isas;
  }();
  return supported;
}

const Isa& chosen_isa() {
  static const Isa& chosen = []() -> const Isa& {
    const char* wanted = std::getenv("SKERRY_ISA");
    std::vector<std::string_view> names;
    for (const Isa& isa : supported_isas()) {
      if (wanted == nullptr || *wanted == '\0' || isa.name == wanted) {
        return isa;
      }
      names.push_back(isa.name);
    }
    throw Error(fmt::format("SKERRY_ISA is '{}', but this processor runs only: {}", wanted,
                            fmt::join(names, ", ")));
  }();
  return chosen;
}

}  // namespace skerry::cpu
