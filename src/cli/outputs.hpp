// The files that a command is asked to write. A slip such as `--report game.toml` must cost the
// user neither a file nor a finished search.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace skerry::cli {

struct Destination {
  std::string_view option;
  std::filesystem::path path;
};

/// Refuses one that cannot be written, that is an input or another output, or that is a report and
/// would replace a file that is no page.
void check_destinations(std::span<const Destination> outputs,
                        std::span<const std::filesystem::path> inputs);

}  // namespace skerry::cli
