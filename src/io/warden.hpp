// The process that stands between this one and a program. It is the only one that can still clear
// up when this one is killed outright, and the one that inherits the program's orphans.
#pragma once

#include <array>

namespace skerry::io {

struct Charge {
  char* const* arguments;
  const char* folder;
  std::array<int, 3> streams;  ///< The program's input, output and errors.
  int lifeline;                ///< A socket. When its other end shuts, the program is killed.
};

/// What the warden sends down the lifeline once all the program's processes are gone.
struct Verdict {
  int error = 0;  ///< Why it could not start.
  int status = 0;
};

/// For the child of a `fork`, with every signal blocked. Its parent has threads, so it takes no
/// lock and allocates nothing.
[[noreturn]] void be_warden(const Charge& charge);

}  // namespace skerry::io
