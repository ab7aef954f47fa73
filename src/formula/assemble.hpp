// From a schedule to a program for the CPU.
#pragma once

#include <span>

#include "cpu/program.hpp"
#include "formula/schedule.hpp"

namespace skerry::formula {

/// What differs from one lane to the next.
struct Lanes {
  bool candidates = false;  ///< Each lane has its own variables.
  std::span<const Loop>
      axes{};  ///< Or each is an element of a table, with the last axis innermost.
};

struct Assembled {
  cpu::Program program;
  double operations = 0;  ///< For one lane.
};

/// If the family's level is not an axis, the program is for the one member in its inputs.
Assembled assemble(const Graph& graph, std::span<const Id> roots, const Lanes& lanes);

}  // namespace skerry::formula
