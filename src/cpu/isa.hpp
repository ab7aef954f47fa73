// The code that is compiled once for each instruction set, and the choice among them.
#pragma once

#include <span>
#include <string_view>

#include "cpu/broods.hpp"
#include "cpu/program.hpp"
#include "skerry/detail/host_islands.hpp"
#include "skerry/detail/objective.hpp"

namespace skerry::cpu {

/// One island's epoch in a search over real variables.
template <class Value>
struct RealEpoch {
  const kernel::Plan& plan;
  const kernel::World& world;
  const kernel::Terrain& terrain;
  const detail::Objective& objective;
  const detail::Run& run;
  const detail::Desk<Value>& desk;
  int island;
  kernel::u64 epoch;
};

template <class Value>
struct Routines {
  void (*run_epoch)(const RealEpoch<Value>&);
  void (*run_program)(const Call<Value>&);
};

struct Litter;

struct Isa {
  std::string_view name;
  Routines<double> f64;
  Routines<float> f32;
  const BroodRoutines* broods;
  void (*run_mating)(const Litter&);
  /// Replaces `count` vectors of doubles at `a`. A second argument is at `b`.
  void (*call_function)(Function, void* a, const void* b, int count);

  template <class Value>
  [[nodiscard]] const Routines<Value>& routines() const {
    if constexpr (std::is_same_v<Value, double>) {
      return f64;
    } else {
      return f32;
    }
  }
};

/// Those that this processor runs, fastest first.
std::span<const Isa> supported_isas();

/// The fastest, or the one that the environment variable SKERRY_ISA names.
const Isa& chosen_isa();

}  // namespace skerry::cpu
