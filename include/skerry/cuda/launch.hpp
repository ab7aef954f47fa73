// What the host tells a kernel about one launch.
#pragma once

#include "../kernel/colony.hpp"

namespace skerry::cuda {

/// Where an island lives while its block works on it, from the fastest to the roomiest. In the
/// first two the block has a thread for each individual.
enum class Lodging : unsigned char {
  registers,  ///< The population in shared memory, and the brood in registers.
  shared,     ///< Both in shared memory.
  global,     ///< Both in global memory.
  grid,       ///< The same, with every block at work on one island at a time.
};

/// The block of a kernel whose threads may share a candidate.
inline constexpr int crew_threads = 256;

SKERRY_INLINE kernel::Workspace workspace_for(const kernel::Plan& plan, Lodging lodging,
                                              kernel::u64 gene_bytes, kernel::u64 value_bytes) {
  const kernel::u64 genome = plan.widest * gene_bytes;
  return {plan.stride(), value_bytes, lodging == Lodging::grid ? 0 : genome,
          lodging == Lodging::registers ? 0 : (plan.coded ? 2 : 1) * genome};
}

struct Launch {
  kernel::u64 first_epoch = 0;
  kernel::u64 epochs = 0;
  kernel::u32* arrivals = nullptr;  ///< For the grid barrier.
  void* workspaces = nullptr;       ///< One for each block, with `Lodging::global`.
  int crew = 1;                     ///< The threads for a candidate, with `Lodging::grid`.
};

/// Candidates to evaluate, a row for each number.
struct Batch {
  void* values = nullptr;
  void* outputs = nullptr;
  const double* constants = nullptr;
  int stride = 0;
  int count = 0;
  int crew = 1;
};

}  // namespace skerry::cuda
