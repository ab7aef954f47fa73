// What every command needs of its terminal.
#pragma once

#include <atomic>
#include <string_view>

namespace skerry::cli {

/// From here on the first Ctrl-C sets the flag, to ask for the best so far, and a second ends the
/// program.
const std::atomic<bool>* catch_interrupt();

/// The same flag, for the signals that mpirun and srun send or pass on.
std::atomic<bool>& catch_launcher_signals();

/// To standard output, and at once, so that nothing done afterwards can lose it.
void print_result(std::string_view text);

}  // namespace skerry::cli
