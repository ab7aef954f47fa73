// The `[command]` of a problem file or a game file.
#pragma once

#include <filesystem>

#include "formula/declarations.hpp"
#include "skerry/command.hpp"

namespace skerry::formula {

/// Declares its outputs as the numbers of a candidate from `offset` on. `path` is the file's.
Command read_command(const io::TomlFile& file, Declarations& declarations, Graph& graph,
                     const toml::node& node, const std::filesystem::path& path, int offset);

}  // namespace skerry::formula
