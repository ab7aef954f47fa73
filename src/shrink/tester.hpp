// The user's test of an object or of a lock file.
#pragma once

#include "io/process.hpp"
#include "shrink/unit.hpp"

namespace skerry::shrinking {

class Tester {
 public:
  /// Refuses a test that fails on `baseline`, or whose result varies.
  Tester(const ShrinkOptions& options, detail::Run& run, Scratch& scratch,
         std::string_view baseline);

  /// Whether it has been seen to fail on a file that is broken.
  [[nodiscard]] bool discerns() const { return discerns_; }
  [[nodiscard]] double seconds() const { return seconds_; }

  /// With the exit status and the output that the baseline had.
  bool passes(std::string_view candidate);

 private:
  io::Finished run(std::string_view candidate, double timeout, bool interruptible);

  detail::Run& run_;
  std::filesystem::path place_;
  std::string command_;
  std::string expected_;
  double seconds_ = 0;
  bool discerns_ = false;
};

}  // namespace skerry::shrinking
