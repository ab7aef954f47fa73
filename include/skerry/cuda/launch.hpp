// What the host tells a fused kernel about one launch.
#pragma once

#include "../kernel/base.hpp"

namespace skerry::cuda {

/// Where an island lives while its block works on it, from the fastest to the roomiest. In the
/// first two the block has a thread for each individual.
enum class Lodging : unsigned char {
  registers,  ///< The population in shared memory, and the brood in registers.
  shared,     ///< Both in shared memory.
  global,     ///< Both in global memory.
};

struct Launch {
  kernel::u64 first_epoch = 0;
  kernel::u64 epochs = 0;
  kernel::u32* arrivals = nullptr;  ///< For the grid barrier.
  void* workspaces = nullptr;       ///< One for each block, with `Lodging::global`.
};

}  // namespace skerry::cuda
