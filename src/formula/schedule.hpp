// The order in which a formula's nodes are worked out, for either device.
#pragma once

#include <cstdint>
#include <vector>

#include "formula/graph.hpp"

namespace skerry::formula {

struct Step {
  enum class Kind : std::uint8_t {
    compute,
    start,       ///< Gives a reduction its first value.
    open,        ///< Opens the loop of a reduction.
    accumulate,  ///< Folds a reduction's body into it.
    close,
  };

  Kind kind;
  Id node;
};

/// Each node goes in the outermost loop that it can, and independent reductions over one range
/// share a loop, and so their common terms. `given` has the levels that are open from the start.
std::vector<Step> schedule(const Graph& graph, std::span<const Id> roots, std::uint32_t given);

/// The additions and such that the steps amount to. A library function counts as several.
double count_operations(const Graph& graph, const std::vector<Step>& steps);

/// Refuses formulas that take too many of those to be worked out once.
void require_affordable(double operations);

/// Measured with AVX-512. It only guides the choice of threads and device.
inline constexpr double nanoseconds_per_operation = 0.1;

}  // namespace skerry::formula
