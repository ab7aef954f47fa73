// A process that mpirun or srun has started.
#pragma once

#include <memory>

#include "mpi/wire.hpp"

namespace skerry::ranks {

/// This reads the environment alone.
bool launched();

/// Joins the other ranks, or gives null if there are none. It then takes the launcher's variables
/// out of the environment, lest an outside program take itself for one of these ranks.
std::unique_ptr<mpi::Wire> join();

}  // namespace skerry::ranks
