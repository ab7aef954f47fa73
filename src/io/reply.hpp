// One run of a user's command.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "skerry/command.hpp"

namespace skerry::io {

struct Reply {
  std::vector<double> numbers;  ///< All NaN after a failure.
  std::string failure;
  double seconds = 0;
};

/// Gives it `json` as a line on standard input. Nothing comes back if the run is halted.
std::optional<Reply> ask(const Command& command, const std::string& json, const detail::Run& run);

}  // namespace skerry::io
