// A process that mpirun or srun has started.
#pragma once

#include <memory>

#include "mpi/wire.hpp"

namespace skerry::ranks {

/// This reads the environment alone.
bool launched();

/// Joins the other ranks, or gives null if there are none. Outside programs then start without the
/// launcher's variables, lest one take itself for a rank. Call it before any thread is started.
std::unique_ptr<mpi::Wire> join();

}  // namespace skerry::ranks
