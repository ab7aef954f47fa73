// A small process that starts wardens in this one's place. A fork copies page tables, and with MPI
// loaded that adds a millisecond or two to every run of a program.
#pragma once

#include <functional>

#include "io/warden.hpp"

namespace skerry::io {

/// Call it while this process is small and has one thread. The nursery first calls `prepare`, and
/// ends when this process does.
void open_nursery(const std::function<void()>& prepare);
bool has_nursery();

/// False, with `errno`, if the nursery could not be told. The warden is no child of this process,
/// so its end shows only as the end of its lifeline.
bool hand_to_nursery(const Charge& charge);

}  // namespace skerry::io
