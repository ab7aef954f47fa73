// Another program, run to its end. However it or this process ends, none of its own outlives it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace skerry::io {

struct Finished {
  enum class End : std::uint8_t {
    exited,     ///< `code` is its exit status.
    killed,     ///< `code` is the signal.
    unstarted,  ///< `code` is an `errno`.
    timed_out,
    flooded,
    halted,
  };

  End end = End::exited;
  int code = 0;
  std::string output;  ///< The last part of it, if it was long.
  std::string errors;  ///< Likewise.
};

/// Output and errors together, beyond which a program is stopped.
inline constexpr std::size_t max_printed_bytes = std::size_t{64} << 20;

/// The program is looked for on the PATH unless it has a slash. No shell reads the arguments.
Finished run_process(std::span<const std::string> arguments, const std::filesystem::path& folder,
                     std::string_view input, double timeout, const std::function<bool()>& halted);

}  // namespace skerry::io
